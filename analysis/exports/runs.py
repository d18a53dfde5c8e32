import analysis.exports.crowdflower
import analysis.exports.tables  # noqa: F401
