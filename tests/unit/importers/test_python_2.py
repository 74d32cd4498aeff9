"""Rewriting Python 2."""

import pytest

from fenshu.importers.python_2 import as_python_3


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('print "a %s" % (x,\n  y)  # why', 'print("a %s" % (x,\n  y))  # why'),
        (
            "%time f()\nfor i in xrange(2): print i,; print\n",
            "%time f()\nfor i in range(2): print(i,); print()\n",
        ),
        ("print (1)\nx = 'print 2'", "print (1)\nx = 'print 2'"),
        ("print 1\nexec x", "print 1\nexec x"),
    ],
)
def test_python_2_is_rewritten_only_where_that_makes_it_valid(old, new):
    assert as_python_3(old) == new
