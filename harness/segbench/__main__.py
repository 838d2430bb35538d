from segbench.support.crashes import distrust_exits, exit_with, report_crash


def main() -> None:
    try:
        distrust_exits()
        from segbench import cli

        status = cli.main()
    except KeyboardInterrupt:  # while the commands were still being imported
        status = 130
    except BaseException as error:
        status = report_crash(error)
    exit_with(status)


if __name__ == "__main__":
    main()
