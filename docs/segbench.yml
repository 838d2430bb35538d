# Copy this to .github/workflows/segbench.yml in your game's repository.
name: segbench

on: [push, pull_request]

permissions:
  contents: read

jobs:
  emulator:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      DEVICE: ht113ra  # a built-in device, or the folder of your own
      FIRMWARE: firmware/main.asm  # your game's source, or a ROM image with its .sym beside it
      NUMBA_CACHE_DIR: .segbench-cache/numba
      SEGBENCH_CACHE: .segbench-cache/roms
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install segbench from the wheel in this repository
        run: python -m pip install vendor/segbench-*.whl
      - name: Keep the compiled emulator and the assembled ROM for the next job
        uses: actions/cache@v6
        with:
          path: .segbench-cache
          # A cache is never updated, so each commit saves its own, and starts from the newest.
          key: segbench-${{ hashFiles('vendor/*.whl') }}-${{ github.sha }}
          restore-keys: segbench-${{ hashFiles('vendor/*.whl') }}-
      - name: Run the tests
        run: pytest tests --segbench-device "$DEVICE" --segbench-rom "$FIRMWARE" --junitxml segbench-results/junit.xml
      - name: Judge the game against its manual  # leave this out if the device has no spec
        run: segbench validate "$DEVICE" --rom "$FIRMWARE" --report report
      - name: Keep the report, and the traces of any failed tests
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: segbench
          path: |
            report/
            segbench-results/
