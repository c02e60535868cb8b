"""Any game that lists its moves can be a PettingZoo or Gymnasium environment.

This module needs the extra `learning`. [Learning](learning.md) trains an agent with it.
"""

try:
    from parlour.learning.all_seats import env
except ModuleNotFoundError as error:
    if error.name not in ("gymnasium", "numpy", "pettingzoo"):
        raise
    raise ModuleNotFoundError(
        f"parlour.learning needs {error.name}. Install Parlour with its extra: parlour[learning].",
        name=error.name,
    ) from None

from parlour.engine import CannotEncode
from parlour.learning.one_seat import one_seat_env
from parlour.learning.policies import as_bot

__all__ = ["CannotEncode", "as_bot", "env", "one_seat_env"]
