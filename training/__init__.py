"""Train the models in ontobuild/learning/weights. `python -m training --help` has the options."""
