"""What every stage of one learning run is given."""

from dataclasses import dataclass, field

from ontobuild.learning.config import LearningConfig
from ontobuild.learning.models import Models, load_models
from ontobuild.learning.vectors import Embed
from ontobuild.model.decisions import CurationConstraints
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.sources.protocol import Source


@dataclass(frozen=True)
class LearningContext:
    """The source, the encoder if there is one, the user's decisions, and the trained models."""

    source: Source
    embed: Embed | None
    constraints: CurationConstraints = field(default_factory=CurationConstraints)
    config: LearningConfig = field(default_factory=LearningConfig)
    progress: Progress = ignore_progress
    models: Models = field(default_factory=load_models)
