'use strict'
const { otherFiles } = require('./selection.json')

/** Jest 30 wants paths, and earlier ones want objects. Each passes over the other kind. */
module.exports = paths => ({
  filtered: paths.filter(path => !otherFiles.includes(path)).flatMap(test => [test, { test }]),
})
