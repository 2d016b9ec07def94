"""What edited code may use. The search runs it hundreds of times, so all else is refused.

A name belongs here if every function of that name in LIBRARIES changes nothing but its own
arguments or a global random generator. If its arguments say how much it makes, add it to the
tables in guards.py too.
"""

import ast
import re
from collections import Counter
from types import ModuleType
from typing import Any

import numpy as np

from autograder.checking.plain import is_pandas

LIBRARIES = {
    "bisect", "collections", "copy", "datetime", "functools", "heapq", "io", "itertools", "math",
    "numpy", "pandas", "random", "re", "scipy", "sklearn", "statistics",
}  # fmt: skip
BUILTINS = """
    abs all any bool dict divmod enumerate filter float format frozenset hasattr int isinstance iter
    len list map max min next object pow print range repr reversed round set slice sorted str sum
    tuple type zip"""
STANDARD_LIBRARY = """
    Counter Random StringIO add append bisect_left bisect_right capitalize casefold chain clear
    combinations compile copy count date datetime deepcopy defaultdict deque difference discard
    endswith extend find findall fromkeys fsum fullmatch get group groups index insert intersection
    isalpha isdigit isnumeric issubset items join keys lower lstrip match most_common nlargest
    nsmallest partition pop popleft product pstdev pvariance reduce remove removeprefix removesuffix
    replace reverse rpartition rsplit rstrip search setdefault sort split splitlines startswith
    stdev strftime strip strptime sub title union update upper values"""
NUMPY = """
    LinAlgError RandomState T absolute allclose amax amin apply_along_axis arange argmax argmin
    argpartition argsort argwhere around array array_equal array_split asarray astype at atleast_1d
    atleast_2d average bincount block bool_ broadcast_to ceil choice clip column_stack concatenate
    cond corrcoef count_nonzero cov cumprod cumsum default_rng delete det diag diff divide dot eig
    eigh eigvals eigvalsh einsum empty empty_like equal errstate exp expand_dims expm1 eye fabs fill
    fill_diagonal finfo flatnonzero flatten flip float32 float64 floating floor full full_like
    hstack identity inf inner int32 int64 integer integers interp inv isclose isfinite isin isinf
    isnan isscalar issubdtype item ix_ lexsort linalg linspace log log10 log1p log2 logaddexp
    logical_and logical_not logical_or logspace logsumexp lstsq matmul matrix_rank maximum mean
    median minimum multiply nan nan_to_num nanmax nanmean nanmedian nanmin nanstd nansum ndarray
    nonzero norm normal not_equal number ones ones_like outer percentile permutation pi pinv polyfit
    polyval power prod ptp quantile rand randint randn random ravel repeat reshape roll searchsorted
    seed select setdiff1d shape shuffle sign size softmax solve special sqrt square squeeze stack
    standard_normal stats std subtract svd take take_along_axis tile tolist trace transpose trunc
    uniform unique unravel_index var vectorize vstack where zeros zeros_like"""
PANDAS = """
    Categorical DataFrame Index Series Timedelta Timestamp agg aggregate apply assign between bfill
    combine_first concat contains crosstab cumcount cummax cummin cut describe div drop
    drop_duplicates dropna duplicated eq expanding extract factorize ffill fillna first ge
    get_dummies get_indexer get_loc groupby gt head iat idxmax idxmin iloc isna isnull iterrows
    itertuples last le loc lt mask merge mode mul ne ngroup notna notnull nunique pivot_table qcut
    query rank read_csv reindex rename reset_index sample select_dtypes set_axis set_index shift
    sort_index sort_values tail to_datetime to_dict to_frame to_list to_numeric to_numpy transform
    unstack value_counts"""
SCIKIT_LEARN = """
    ColumnTransformer FunctionTransformer GridSearchCV GroupKFold HuberRegressor KBinsDiscretizer
    KFold KNeighborsClassifier KNeighborsRegressor Lasso LinearRegression LogisticRegression
    MinMaxScaler OneHotEncoder OrdinalEncoder Pipeline PolynomialFeatures Ridge RidgeCV RobustScaler
    SimpleImputer SplineTransformer StandardScaler StratifiedKFold TargetEncoder
    TransformedTargetRegressor compose confusion_matrix cross_val_predict cross_val_score f1_score
    fit fit_transform impute inverse_transform linear_model make_column_transformer make_pipeline
    mean_squared_error metrics model_selection neighbors pipeline precision_recall_curve
    precision_score predict predict_proba preprocessing recall_score root_mean_squared_error score
    toarray train_test_split"""
NAMES = set(f"{BUILTINS} {STANDARD_LIBRARY} {NUMPY} {PANDAS} {SCIKIT_LEARN}".split())
DATA = int | float | str | range | re.Pattern | np.generic | None
GENERATORS = np.random.Generator | np.random.RandomState


def is_harmless_import(statement: ast.Import | ast.ImportFrom) -> bool:
    start = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
    paths = [(start + alias.name).split(".") for alias in statement.names]
    return all(path[0] in LIBRARIES and NAMES.issuperset(path[1:]) for path in paths)


def is_harmless_value(value: Any) -> bool:
    """Whether a variable of the notebook is data that can be copied, or a listed function."""
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0] in LIBRARIES
    if callable(value):
        library = (getattr(value, "__module__", None) or type(value).__module__).partition(".")[0]
        is_method = not isinstance(getattr(value, "__self__", None), ModuleType | None)
        return library in LIBRARIES and getattr(value, "__name__", "") in NAMES and not is_method
    if type(value) in (dict, Counter):
        value = list(value.items())
    if type(value) in (list, tuple, set, frozenset):
        return all(map(is_harmless_value, value))
    return isinstance(value, DATA | GENERATORS) or type(value) is np.ndarray or is_pandas(value)
