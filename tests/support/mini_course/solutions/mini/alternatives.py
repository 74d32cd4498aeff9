from fenshu.course import alternative


@alternative(of="row_means")
def means_in_loops(table):
    return [sum(row) / len(row) for row in table]
