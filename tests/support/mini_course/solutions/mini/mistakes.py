import numpy as np

from fenshu.course import mistake


@mistake(of="positive_part", hint={"en": "You take absolute values.", "zh-TW": "你取了絕對值。"})
def takes_magnitudes(x):
    return np.abs(x)


@mistake(of="row_means", hint={"en": "You average the columns.", "zh-TW": "你對每一行取了平均。"})
def averages_columns(X):
    return X.mean(axis=0)


@mistake(of="long_vector", hint={"en": "The sum is 5, not the length.", "zh-TW": "總和是 5，長度卻不是。"})
def adds_to_five():
    return [2.0, 3.0]
