import sys

from django.core.management import execute_from_command_line, load_command_class


def main() -> None:
    if sys.argv[1:2] == ["make_secrets"]:  # runs before there are any settings to load
        load_command_class("sameface", "make_secrets").run_from_argv(sys.argv)
    else:
        execute_from_command_line(sys.argv)
