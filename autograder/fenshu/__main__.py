from fenshu.cli import main

main()
