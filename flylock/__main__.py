from flylock.cli import main

main()
