#!/usr/bin/env node
import { runAsProcess } from '../core/cli.js'

await runAsProcess(process.argv.slice(2))
