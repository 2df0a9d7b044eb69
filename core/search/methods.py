"""The methods that there are to choose from."""

from core.search.method import Method
from core.search.published import Published
from core.search.recommended import Recommended

RECOMMENDED = Recommended()
METHODS: dict[str, Method] = {method.name: method for method in (RECOMMENDED, Published())}
