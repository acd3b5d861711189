#!/usr/bin/env node
import { fileURLToPath } from 'node:url'
import { runAsProcess } from '../core/cli.js'
import { WITHOUT_APP } from '../host/profiles.js'

const probe = { id: 'retake-doctor', name: fileURLToPath(new URL('../doctor/probe.js', import.meta.url)) }

await runAsProcess(process.argv.slice(2), JSON.stringify([...WITHOUT_APP, { insert: [probe] }]))
