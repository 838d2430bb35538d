import sys


def main() -> None:
    try:
        from segbench import cli

        cli.main()
    except KeyboardInterrupt:  # while the commands were still being imported
        sys.exit(130)


if __name__ == "__main__":
    main()
