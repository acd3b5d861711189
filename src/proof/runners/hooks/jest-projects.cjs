'use strict'

/** One file may run in several projects, which the JSON report does not tell apart. */
module.exports = results => {
  for (const { displayName, testResults } of results.testResults) {
    if (!displayName) continue
    for (const test of testResults)
      test.ancestorTitles = [`[${displayName.name ?? displayName}]`, ...test.ancestorTitles]
  }
  return results
}
