import analysis.exports.crowdflower
import analysis.exports.people
import analysis.exports.releases
import analysis.exports.tables  # noqa: F401
