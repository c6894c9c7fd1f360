"""Model-written pages, mock servers for each search protocol, and query helpers."""

from ontobuild.api.sources import open_source
from ontobuild.model.inputs import Search
from ontobuild.sources.protocol import Query
from tests.support import services
from tests.support.standin import StandIn

PAGES = [
    ("Savanna", "The plains feed animals such as lions and zebras. Rain is rare there."),
    ("Grazing", "Grass is cropped by animals such as zebras and antelopes. It soon grows back."),
    ("Herd", "Safety lies in numbers for animals such as antelopes and giraffes. Few stray."),
    ("Zoo", "Visitors come to see animals such as giraffes and lions. Most leave by five."),
    ("Hunting", "Meat is the food of predators such as lions and zebras. That is half true."),
    ("Fur", "Hair warms mammals such as lions, zebras and otters. It also hides them."),
    ("Reserve", "Rangers guard lions, zebras and other mammals. The work is slow."),
    ("Fence", "Wire stops zebras, otters and other mammals. Birds pass over it."),
    ("Lion", "The lion is a mammal that lives in prides. It sleeps for most of the day."),
    ("Sea lion", "The sea lion is an animal that hunts at sea. It rests on rocks."),
    ("Zebra", "The zebra is a mammal with stripes. No two have the same coat."),
    ("Otter", "The otter is a mammal that swims well. It eats shellfish."),
    ("Mammal", "A mammal is an animal that suckles its young. Most bear them alive."),
    ("River", "The banks shelter many animals, including otters and herons. Floods are common."),
]
SERVICES = ("wikipedia", "infinigram", "searxng")
SUCH_AS = Query("animal", (), "such as", literal=True)
"""A query that is one phrase, "animals such as"."""


def create_mock_server(service, pages=PAGES):
    """Return an unstarted server for `pages`."""
    index = pages if service == "infinigram" else services.FullText(pages)
    return StandIn(getattr(services, f"create_{service}_handler")(index))


def open_search(service, url, budget=300, contact=None, **options):
    """Open a source for one service at `url`."""
    return open_source(None, Search((service,), (url,), contact, budget), **options)


def get_pairs(mentions, query=SUCH_AS):
    """Return the (term, parent) labels of the mentions that match `query`."""
    return {
        (term.label, mention.parent.label)
        for mention in mentions
        if query.matches(mention)
        for term in mention.terms
    }


ANIMALS = {(term, "animal") for term in ("lion", "zebra", "antelope", "giraffe")}
"""What `SUCH_AS` finds in `PAGES`."""
