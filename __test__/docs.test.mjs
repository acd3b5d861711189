import assert from 'node:assert/strict'
import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { projectRoot } from './support/files.ts'

const read = path => readFileSync(join(projectRoot, path), 'utf8')
const prose = page => read(page).replace(/^(`{3,})[^]*?^\1$/gm, '')
const linksOf = page =>
  [...prose(page).matchAll(/\[([^\]]*)\]\((?!https?:)([^)\s]+)\)/g)].map(([, text, target]) => ({ text, target }))
const anchorsOf = page =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test('every link in the manual leads to a file and a heading', () => {
  const pages = globSync(['*.md', '{docs,examples,fuzz}/**/*.md'], {
    cwd: projectRoot,
    exclude: ['**/target', '**/node_modules'],
  })
  assert.ok(pages.includes('README.md'))
  const isBroken = (page, target) => {
    const [file, anchor] = target.split('#')
    const path = file ? join(dirname(page), file) : page
    return !existsSync(join(projectRoot, path)) || (anchor && !anchorsOf(path).includes(anchor))
  }
  assert.deepEqual(
    pages.flatMap(page =>
      linksOf(page)
        .filter(({ target }) => isBroken(page, target))
        .map(({ target }) => `${page}: ${target}`),
    ),
    [],
  )
})

test('every test that SECURITY.md names exists', () => {
  const named = linksOf('SECURITY.md').filter(({ target }) => target.endsWith('.test.mjs'))
  assert.ok(named.length > 0)
  assert.deepEqual(
    named.filter(({ text, target }) => !read(target).replaceAll("\\'", "'").includes(text)),
    [],
  )
})
