'use strict'

module.exports = ({ isEntry, claim, copyOutput, amendArguments }) => {
  if (!isEntry(/\/ava\/(entrypoints\/cli\.m?js|cli\.js)$/)) return
  amendArguments(/^(--tap|-t|--verbose|-v|--watch|-w|--fail-fast)$/, ['--tap', '--no-fail-fast'])
  copyOutput('ava', [process.stdout])
  claim()
}
