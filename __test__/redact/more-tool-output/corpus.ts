// The fourth corpus. It is model-labelled, and the rules are tuned on it.
import { values } from '../template-values.ts'
import { fillTemplates, type Corpus } from '../templates.ts'
import cloud from './cloud.ts'
import infra from './infra.ts'
import data from './data.ts'
import build from './build.ts'
import http from './http.ts'
import apps from './apps.ts'

const WORDS =
  'acorn bishop canyon dolphin ember forest guitar hammer island jasper kitten lemon monkey nickel ocean panda quartz raven sunset tundra violet willow'
// A "|" splits a vendor prefix in the source and is dropped from the value.
const FORMATS = {
  apppw: '<w4> <w4> <w4> <w4>',
  mailgun: '<h32>-<h8>-<h8>',
  mnemonic: '<phrase> <phrase> <phrase>',
  fernet: '<u43>=',
  nrlicense: '<h36>NR|AL',
  eckey: 'LS0tLS1CRUdJ|TiBFQyBQUklW<b198>',
  apple: '<w4>-<w4>-<w4>-<w4>',
  ecr: 'eyJwYXls|b2FkIjoi<b300>',
  flask: '<h48>',
  resend: 'r|e_<a8>_<a24>',
  linear: 'lin|_api_<a40>',
  groq: 'gs|k_<a52>',
  pscale: 'pscale|_pw_<u43>',
  newrelic: 'NR|AK-<U27>',
  discord: 'M|T<a24>.G<u5>.<u38>',
  atlassian: 'ATA|TT3xFfGF0<u171>=<H8>',
  netlify: 'nf|p_<a36>',
  supabase: 'sb|p_<h40>',
  rk: 'rk|_live_51<a97>',
}

export const corpus = (seed: number): Corpus =>
  fillTemplates({ cloud, infra, data, build, http, apps }, values(seed ^ 0x5bd1e995, WORDS.split(' '), FORMATS))
