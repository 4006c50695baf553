"""``wordshap models``"""

from argparse import Namespace
from typing import Any

from ..paths import models_dir
from ..progress import terminal_progress
from ..terminal_text import printable
from .shared import add_command, add_model_flags, model_choices


def add_parser(top: Any) -> None:
    parser = add_command(top, "models", list_models, "list the models, or add or remove your own")
    actions = parser.add_subparsers(metavar="ACTION")
    add = add_command(actions, "add", add_model, "list a Hugging Face id or a folder from now on")
    add.add_argument("source", help="a Hugging Face id or a folder")
    add_model_flags(add)
    remove = add_command(actions, "remove", remove_model, "unlist a model; its files stay")
    remove.add_argument("name")


def list_models(arguments: Namespace) -> None:
    from ..charts.terminal import show_table
    from ..models import linked_models, model_card, model_names

    rows, links = [], linked_models()
    for name in model_names():
        if card := model_card(name):
            accuracies = [card.scores.get(split, {}).get("accuracy") for split in ("val", "test")]
            rows.append((name, *accuracies, card.description))
        elif name in links:
            rows.append((name, None, None, f"Linked to {links[name].source}"))
        else:
            rows.append((name, None, None, "Hugging Face classifier"))
    show_table(["model", "validation", "test", "what it is"], rows)
    print(f"\nModels that you train or add are kept in {models_dir()}")


def add_model(arguments: Namespace) -> None:
    from ..models import link_model

    with terminal_progress() as progress:
        name = link_model(arguments.source, progress, **model_choices(arguments))
    print(f"The model is listed as: {printable(name)}")


def remove_model(arguments: Namespace) -> None:
    from ..models import unlink_model

    unlink_model(arguments.name)
    print(f"{printable(arguments.name)} is no longer listed.")
