"""`python -m crowddesk`."""

import sys

from crowddesk.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
