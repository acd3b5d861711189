'use strict'

module.exports = ({ isEntry, claim, copyOutput, amendArguments }) => {
  if (!isEntry(/\/ava\/(entrypoints\/cli\.m?js|cli\.js)$/)) return
  const hasMatch = process.argv.some(word => /^(--match|-m)(=|$)/.test(word))
  const matches = hasMatch ? [] : require('./ava-titles.json').map(title => `--match=*${title}`)
  amendArguments(/^(--tap|-t|--verbose|-v|--watch|-w|--fail-fast)$/, ['--tap', '--no-fail-fast', ...matches])
  copyOutput('ava', [process.stdout])
  claim()
}
