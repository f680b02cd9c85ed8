from memex.cli import main

main()
