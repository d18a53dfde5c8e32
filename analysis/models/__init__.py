from analysis.models import estimates, exports, results

__all__ = ["estimates", "exports", "results"]
