from webkb_lab.cli import main

main()
