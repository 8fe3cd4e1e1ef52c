from realmctl.cli import main

main()
