from sameface.command import main

main()
