"""vulnlore's commands as functions: `vulnlore scan . --top 5` is `vulnlore.scan(".", top=5)`."""

from vulnlore._call import Result as Result
from vulnlore._commands import *  # noqa: F403
from vulnlore._core import version
from vulnlore._corpus import Matrix as Matrix
from vulnlore._errors import Error as Error
from vulnlore._errors import InputWarning as InputWarning
from vulnlore._errors import MissingPart as MissingPart
from vulnlore._errors import UsageError as UsageError
from vulnlore._learners import Estimator as Estimator

__version__: str = version
