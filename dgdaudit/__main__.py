from dgdaudit.cli.main import main

main()
