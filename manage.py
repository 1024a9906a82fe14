#!/usr/bin/env python
from sameface.command import main

if __name__ == "__main__":
    main()
