import sys

from compat_suite.suite import main

sys.exit(main())
