// The third corpus. It is model-labelled, and the rules are tuned on it.
import { values } from '../template-values.ts'
import { fillTemplates, type Corpus } from '../templates.ts'
import cloud from './cloud.ts'
import infra from './infra.ts'
import data from './data.ts'
import build from './build.ts'
import http from './http.ts'
import apps from './apps.ts'

const WORDS =
  'maple harbor tiger velvet winter copper falcon garden pepper rocket meadow silver walnut dragon summer lantern otter cactus marble thunder biscuit orchid'
// A "|" splits a vendor prefix in the source and is dropped from the value.
const FORMATS = {
  django: '<wild><l28>',
  brave: 'BS|A<u28>',
}

export const corpus = (seed: number): Corpus =>
  fillTemplates({ cloud, infra, data, build, http, apps }, values(seed, WORDS.split(' '), FORMATS))
