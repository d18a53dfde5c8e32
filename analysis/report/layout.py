"""A figure's size, which a page needs before the figure is drawn and without loading Matplotlib."""

from analysis.report.document import Figure

# In inches: the width of a page's text.
WIDTH = 7.0
MAX_WIDTH, MAX_HEIGHT = 18, 30


def inches(figure: Figure) -> tuple[float, float]:
    across, series = len(figure.x), len(figure.series)
    if figure.chart == "lines":
        return WIDTH, 3.6
    if figure.chart == "heatmap":
        return min(max(2.6 + 0.36 * across, WIDTH), MAX_WIDTH), 1.6 + 0.23 * series
    row = {"bars": 0.16 + 0.06 * series, "dots": 0.14 + 0.06 * series, "stacked": 0.23}
    legend = 0.3 * (series > 1)
    return WIDTH, min(0.8 + legend + row[figure.chart] * max(across, 2), MAX_HEIGHT)
