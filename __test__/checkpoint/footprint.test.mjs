// What the command line opens, starts and connects to, as strace sees it.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { tempDir } from '../support/files.ts'
import { retakeBin, sealedEnv } from '../support/programs.ts'
import { manyFiles, setUp, withStrace } from './support.mjs'

const WRITES = /^\d+ +(?:open(?:at)?\(.*O_(?:WRONLY|RDWR|CREAT)|mkdir|rename|link|symlink|unlink|rmdir|truncate)/

test(
  'checkpoint commands write only in the store, read no credentials, start no program and open no socket',
  withStrace,
  async () => {
    const { store, root, snapshotDir, place, write } = setUp({
      'home/.credentials.yaml': 'private',
      ...manyFiles(300, index => `old ${index}`),
    })
    const log = join(tempDir(), 'log')
    const env = { ...sealedEnv, DSH_HOME: join(root, 'home') }

    function check(args, writable) {
      const strace = ['-f', '-y', '-o', log, '-e', 'trace=%file,socket,connect']
      const { status, stderr } = spawnSync(
        'strace',
        [...strace, process.execPath, retakeBin, 'checkpoint', ...args, ...place],
        { env, encoding: 'utf8' },
      )
      assert.ok([0, 2].includes(status), stderr)
      const calls = readFileSync(log, 'utf8')
        .replaceAll(/AT_FDCWD<[^>]*>/g, '')
        .split('\n')
      const writes = calls.filter(call => WRITES.test(call))
      assert.ok(writes.length > 0)
      assert.deepEqual(
        writes.filter(call => !writable.some(folder => call.includes(folder))),
        [],
        args[0],
      )
      assert.deepEqual(
        calls.slice(1).filter(call => /\.credentials|^\d+ +(?:execve|socket|connect)\(/.test(call)),
        [],
        args[0],
      )
    }

    check(['create'], [snapshotDir])
    write({ newer: '', ...manyFiles(300, index => `new ${index}`) })
    const [{ id }] = await store.list()
    for (const args of [['list'], ['preview', id, '--exact'], ['diff', id], ['verify']]) check(args, [snapshotDir])
    check(['restore', id, '--yes', '--exact'], [snapshotDir, root])
    check(['prune', '--max-snapshots', '1'], [snapshotDir])
  },
)
