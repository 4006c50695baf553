"""``wordshap data``"""

import warnings
from argparse import Namespace
from typing import Any

from ..progress import terminal_progress
from .shared import add_column_flags, add_command, dataset_choices


def add_parser(top: Any) -> None:
    data = add_command(top, "data", None, "get, add or list datasets")
    actions = data.add_subparsers(required=True, metavar="ACTION")
    add_command(actions, "download", data_download, "download ERASER Movies (3.9 MB)")
    add = add_command(actions, "add", data_add, "keep a copy of a dataset")
    add.add_argument("path", help="a table of texts, or an archive or folder that holds a dataset")
    add.add_argument("--name", help="what to store it as (by default the file's name)")
    add_column_flags(add)
    add_command(actions, "list", data_list, "list the datasets")


def data_download(arguments: Namespace) -> None:
    from ..data.download import download_movies

    with terminal_progress() as progress:
        download_movies(progress)
    print("ERASER Movies is stored as: movies")


def data_add(arguments: Namespace) -> None:
    from ..data import add_dataset

    name, dataset = add_dataset(arguments.path, arguments.name, dataset_choices(arguments))
    for note in dataset.notes:
        warnings.warn(note, stacklevel=1)
    print(f"{len(dataset.examples):,} texts are stored as: {name}")


def data_list(arguments: Namespace) -> None:
    from ..charts.terminal import show_table
    from ..data import SAMPLE, describe_dataset, stored_datasets, stored_folder

    names = [SAMPLE, *stored_datasets()]
    show_table(["dataset", "texts"], [(name, describe_dataset(name)) for name in names])
    if names[1:]:
        print(f"\nEach that you added is a folder in {stored_folder(SAMPLE).parent}")
