from analysis.models import estimates, imports, results

__all__ = ["estimates", "imports", "results"]
