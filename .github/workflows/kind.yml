name: kind

# What the ordinary suite cannot try: the released charts and images, and a real kind cluster.
on:
  workflow_dispatch:
  schedule:
    - cron: "17 5 * * 1"
  pull_request:
    paths:
      - .github/workflows/kind.yml
      - dgdaudit/live/**
      - tests/released/**

permissions:
  contents: read

jobs:
  released:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: helm/kind-action@v1
        with:
          install_only: true
      - name: Allow the user namespace that a manager runs in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: pip install -e '.[dev]'
      - run: pytest tests/released
        env:
          DGDAUDIT_TEST_RELEASED: "1"
