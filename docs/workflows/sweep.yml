name: sweep
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
env:
  LIBRARIES: libfmt9 libtomlplusplus3 libre2-9 libutf8proc2 libdw1 libzstd1

jobs:
  # Built once, because `merge` refuses shards from different builds.
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: scripts/run list && tar -cf program.tar build/bin build/lib/*.so* build/lib/sametick-tool
      - uses: actions/upload-artifact@v4
        with:
          name: program
          path: program.tar

  shard:
    needs: build
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # Docker's default profile forbids turning address randomisation off, which the baseline run does.
      options: --security-opt seccomp=unconfined
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: program
      - run: tar -xf program.tar && apt-get update && echo "$LIBRARIES" | xargs apt-get install -y
      # `merge` gives the verdict. With --html, the JSON also carries what the merged page draws.
      - run: |
          mkdir shards
          build/bin/sametick verify --seeds 1..1000 --json --html /dev/null \
            --shard ${{ matrix.shard }}/${{ strategy.job-total }} >shards/${{ matrix.shard }}.json || true
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: |
            shards
            sametick-artifacts

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: tar -xf program.tar && apt-get update && echo "$LIBRARIES" | xargs apt-get install -y
      - run: build/bin/sametick merge shards/*.json --html sweep.html --markdown sweep.md
      - if: ${{ !cancelled() }}
        run: cat sweep.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: sweep.html
