// What an agent's transcript holds besides secrets. Model-labelled.
type Makers = Record<'alnum' | 'hex' | 'digits' | 'url' | 'std' | 'lower', (length: number) => string> & { uuid(): string; base64(text: string): string }

export const harmlessLines = ({ alnum, hex, digits, url, std, lower, uuid, base64 }: Makers): string[] => [
  // Paths
  `/tmp/retake-${alnum(6)}/workspace-${alnum(6)}/.tmp${alnum(6)}/out`, `/var/folders/x1/${lower(30)}/T/tmp.${alnum(10)}`,
  `C:\\Users\\dev\\AppData\\Local\\Temp\\token-${alnum(6)}\\secret.txt`, `/nix/store/${lower(32)}-openssl-3.0.13/lib`, `PWD=/tmp/case-${alnum(6)}`,
  `target/debug/deps/tokenizer-${hex(16)}.d`, `.next/static/${url(21)}/_buildManifest.js`, `https://docs.example.test/document/d/1${url(43)}/edit`,
  `node_modules/.pnpm/jsonwebtoken@9.0.2_${lower(26)}/node_modules`, `wrote secret to /tmp/vault-${alnum(6)}/token`, '/etc/passwd:root:x:0:0:root:/root:/bin/bash',
  'src/auth/password.ts:12:export function hash(password: string) {', 'private_key: ~/.ssh/id_ed25519', 'GOOGLE_APPLICATION_CREDENTIALS=./service-account.json',
  `SSH_AUTH_SOCK=/tmp/ssh-${alnum(12)}/agent.${digits(4)}`,
  // Ids and digests
  `"tool_call_id":"call_${alnum(24)}"`, `toolu_01${alnum(22)}`, `"callId":"${alnum(32)}"`, `resp_${hex(48)}`, `"sessionId":"${uuid()}"`, `session-${uuid()}`,
  `x-amz-id-2: ${std(75)}=`, `x-request-id: ${url(40)}`, `traceparent: 00-${hex(32)}-${hex(16)}-01`, `"nextPageToken": "${url(60)}"`, `"cursor":"${base64(`arrayconnection:${digits(12)}`)}"`,
  `"node_id": "${base64(`010:Repository${digits(9)}`)}"`, `checksum = "${hex(64)}"`, `  integrity sha1-${std(27)}=`, `"contentHash": "${std(86)}==",`,
  `pkg/a.py,sha256=${url(43)},1204`, `script-src 'nonce-${std(32)}' 'sha256-${std(43)}='`, `"publicKey": "${std(43)}="`, `"callKey":"sha256:${hex(64)}"`, `key: ${hex(40)}`,
  `Cache restored from key: node-${hex(64)}`, `0x${hex(20)}${hex(20).toUpperCase()}`, `pod/token-service-${hex(10)}-${lower(5)} Running`, `PublicKeyToken=${hex(16)}`,
  `ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQ${std(342)} dev`, `Content-MD5: ${std(22)}==`, `${hex(7)} Rotate the API key`, `Merge token ${hex(7)} into main`,
  `//# sourceMappingURL=data:application/json;base64,${base64('{"version":3,"sources":["token.ts"],"names":[],"mappings":"AAAA,SAASA"}')}`,
  base64('The quick brown fox jumps over the lazy dog'), `----WebKitFormBoundary${alnum(16)}`, `"signature":"Eq${std(200)}"`, `pk_live_${alnum(40)}`,
  // Placeholders and references
  'API_KEY=your-api-key-here', 'OPENAI_API_KEY=sk-...', 'token: <YOUR_TOKEN>', 'password: ********', `GITHUB_TOKEN=ghp_${'x'.repeat(36)}`, 'DB_PASSWORD=', 'PASSWORD=changeme',
  'Authorization: Bearer $TOKEN', 'Authorization: Bearer YOUR_ACCESS_TOKEN', 'postgres://user:password@localhost/db', 'curl -u "$USER:$PASS" localhost', 'set TOKEN=%TOKEN%',
  'password: "{{ vault_db_password }}"', 'password: !Ref DbPassword', 'TOKEN=$(cat /run/token)', 'secret = var.client_secret', 'apiKeyEnv: DEEPSEEK_API_KEY', "apiKey: 'DEEPSEEK_API_KEY'",
  '<password>${env.DB_PASSWORD}</password>', '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password', 'id-token: write', 'secrets: inherit',
  'docker run -u 1000:1000 -p 8080:80 app', 'mysql -u root -p app', 'docker login --password-stdin', '--token-file token.txt', '  --password <password>   the password to use',
  // Source code
  'password: z.string().min(8),', 'pub secret: Option<Vec<u8>>,', 'privateKey: Uint8Array', 'token: Token<\'a>,', 'secret_key = base64.b64decode(raw)', 'connect(password=db_password)',
  'Client(api_key=api_key)', 'API_KEY=os.getenv("API_KEY")', 'const TOKEN_KEY = "auth_token";', 'PASSWORD = "password"', '<input type="password" name="password" />',
  '<Login password={password} token={props.token} />', 'const password = prompt("Password: ") + "!";', 'url += "&token=" + token + "&page=1"', 'printf("password=%s\\n", password);',
  '"password": "Password must be at least 8 characters"', '"password": "Mot de passe"', '"password": "密码"', "{ token: 'keyword.control.flow' }", 'eos_token="<|endoftext|>"',
  'token = tokens[i + 1]', 'password = password1', 'secret = s->secret;', 'return {password:e.password,token:t,apiKey:n||r}', 'case "password": return validate(input)',
  'document.cookie = `${name}=${value}; path=/`', 'Cookie: theme=dark; lang=en-US', 'const key = "Escape"', "const KEY = 'user-preferences-v2'", 'type Secret = Branded<string>',
  'password = models.CharField(max_length=128)', 'password VARCHAR(255) NOT NULL,', ':param password: the password of the user', '@param {string} apiKey - The key', 'token: SyntaxKind.OpenBraceToken',
  'class="sk-fading-circle-container"', 'hf_hub_download(repo_id)', 'npm_config_registry=https://registry.example.test/', 'npm_package_devDependencies_typescript=5', 'sk_buff_head_init_class',
  'XMLHttpRequestUploadEventTargetImplementation2', 'TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384', 'glCompressedTexSubImage3DRobustANGLE', "if (pem.startsWith('-----BEGIN PRIVATE KEY-----')) {\n  return createPrivateKeyFromPkcs8EncodedText(pem)\n}",
  'const GL_BITMAP_TOKEN: u32 = 1796u32;', 'U_UNEXPECTED_TOKEN=0x10100,', '#define sk_OSSL_CRMF_ATTRIBUTETYPEANDVALUE_num(sk)', 'pub PtpV2OverUdpIPv4AllMsgReceiveHw: bool,',
  'fn derive(pbsecret: Option<&[u8]>, flags: u32)', 'const privateKey = bufToB64Url(pair.privateKey.export())', 'my $pwd = CPAN::anycwd();', 'XCN_OID_PKCS_12_pbeWithSHA1And128BitRC2',
  `gpg --recv-keys ${hex(40)}`, `"parentKey":"root/notes-${hex(12)}~1"`, `https://example.test/play/#code/${std(90)}`, 'if(r.password=null,t.at(-1)!=r.check)throw e',
  'RESET_PASSWORD = "reset"', 'confirmPassword: "Confirm"', `oci://alpine:3.19@sha256:${hex(64)}`, `etag: W/"${alnum(32)}"`, 'last_password: 2026-01-02T03:04:05Z',
  'const X_EC2_METADATA_TOKEN = "x-ec2-metadata-token";', 'const STATUS_NO_TOKEN: NTSTATUS = 0xC000007C_u32 as _;', 'const BAD_PASSWORD: u32 = 131072;', 'pKey = &aMem[pOp->p3];',
  // Output
  'error: password authentication failed for user "app"', 'Error: API key is required', 'Invalid token: signature verification failed', 'Tests: 12 passed, 12 total', '--- PASS: TestToken_Refresh/expired_v2 (0.00s)',
  'tests/test_auth.py::test_password[short-8] PASSED', 'Enter passphrase for key: ', 'Password: required', "KeyError: 'access_token'", 'token count: 1532', 'pass: 128, fail: 0', 'Authorization: required',
  'test_secret (tests.test_vault.VaultTest.test_secret) ... ok', '+ jsonwebtoken@9.0.2', 'tough-cookie: 4.1.4', 'registry-auth-token: ^5.0.2', 'uses Bearer token authentication', 'password reset email sent',
]
