export default String.raw`
§curl-verbose > GET /v1/me HTTP/2
> Host: api.acme.io
> Authorization: Bearer !{jwt}
§curl-basic > Authorization: Basic !{basic}
§curl-user curl -u 'admin:!{hum}' https://grafana.acme.io/api/org
§curl-key curl -H "X-API-Key: !{uuid}" https://api.acme.io/orders
§curl-stripe curl https://api.stripe.com/v1/charges -u !{stripe}:
§curl-json curl -X POST https://acme.io/login -d '{"email":"dana@acme.io","password":"!{hum}"}'
§oauth-form grant_type=client_credentials&client_id=@{a20}&client_secret=!{u64}&scope=read
§oauth-response {"access_token":"!{a40}","token_type":"bearer","expires_in":3600,"refresh_token":"!{u48}"}
§set-cookie < HTTP/1.1 302 Found
< Set-Cookie: sessionid=!{l32}; HttpOnly; Path=/; SameSite=Lax
§cookie Cookie: theme=dark; JSESSIONID=!{H32}; lang=en
§nginx-query @{ip} - - [04/Nov/2026:09:12:44 +0000] "GET /v2/feed?api_key=!{h32}&page=2 HTTP/1.1" 200 512
§slack-hook curl -d '{"text":"deployed"}' https://hooks.slack.com/services/T@{U10}/B@{U10}/!{a24}
§telegram POST https://api.telegram.org/bot!{telegram}/sendMessage 200
§gitlab curl --header "PRIVATE-TOKEN: !{glpat}" https://gitlab.com/api/v4/projects
§anthropic x-api-key: !{anthropic}
anthropic-version: 2023-06-01
§datadog -H "DD-API-KEY: !{h32}" \
§har { "name": "Authorization", "value": "Token !{h40}" },
§httplib send: b'GET /v1/items HTTP/1.1\r\nHost: api.acme.io\r\nAuthorization: Bearer !{a48}\r\n\r\n'
§proxy https_proxy=http://dana:!{enc}@proxy.corp.acme.io:3128
§reset-link Reset your password: https://acme.io/reset?token=!{u43}
§wget wget --user=mirror --password=!{soft} https://files.acme.io/db.gz
§soap <wsse:Username>erp</wsse:Username>
<wsse:Password Type="PasswordText">!{hum}</wsse:Password>
§otp otpauth://totp/Acme:dana?secret=!{z32}&issuer=Acme
§jupyter     http://127.0.0.1:8888/lab?token=!{h48}
§stripe-listen > Ready! Your webhook signing secret is !{whsec} (^C to quit)
§headers HTTP/2 200
content-type: application/json; charset=utf-8
etag: W/"@{h32}"
x-request-id: @{uuid}
cf-ray: @{h16}-FRA
x-amz-cf-id: @{u54}==
strict-transport-security: max-age=31536000
access-control-allow-credentials: true
access-control-allow-headers: Authorization, X-API-Key
§unauthorized HTTP/1.1 401 Unauthorized
WWW-Authenticate: Bearer realm="api", error="invalid_token"
{"error":"invalid_grant","error_description":"Refresh token is expired"}
§tls * TLSv1.3 (IN), TLS handshake, Certificate (11):
* SSL connection using TLSv1.3 / TLS_AES_256_GCM_SHA384
*  subject: CN=api.acme.io
*  SSL certificate verify ok.
* Server auth using Basic with user 'admin'
§access-log
×10 @{ip} - - [04/Nov/2026:09:12:44 +0000] "GET /orders/@{uuid} HTTP/1.1" 200 @{n}
§oidc   "issuer": "https://id.acme.io",
  "token_endpoint": "https://id.acme.io/oauth/token",
  "jwks_uri": "https://id.acme.io/.well-known/jwks.json",
  "grant_types_supported": ["password", "refresh_token"],
  "token_endpoint_auth_methods_supported": ["client_secret_basic"],
§jwks   "kty": "EC",
  "kid": "@{u43}",
  "crv": "P-256",
  "x": "@{u43}",
  "y": "@{u43}"
§charge   "id": "ch_3@{a23}",
  "customer": "cus_@{a14}",
  "payment_method": "pm_1@{a23}",
  "fingerprint": "@{a16}",
  "idempotency_key": "@{uuid}",
  "livemode": false,
§llm-usage   "id": "chatcmpl-@{a29}",
  "system_fingerprint": "fp_@{h10}",
  "prompt_tokens": @{n},
  "completion_tokens": @{n},
  "max_tokens": 4096,
§api-docs curl -H "Authorization: Bearer $TOKEN" https://api.acme.io/me
curl -H "X-API-Key: YOUR_API_KEY" https://api.acme.io/orders
Authorization: Bearer <access_token>
§openapi   securitySchemes:
    bearerAuth:
      type: http
      scheme: bearer
      bearerFormat: JWT
        password:
          type: string
          format: password
§certificate -----BEGIN CERTIFICATE-----
MIIB@{b45}
×8 @{b48}
-----END CERTIFICATE-----
§traces
×8 traceparent: 00-@{h32}-@{h16}-01
§grpc grpcurl -H 'authorization: Bearer !{u56}' api.acme.io:443 list
§maps GET https://maps.googleapis.com/maps/api/geocode/json?address=Berlin&key=!{google}
§github-headers x-github-request-id: @{H4}:@{H6}:@{H7}:@{H8}
x-oauth-scopes: repo, workflow
x-accepted-oauth-scopes: repo
github-authentication-token-expiration: 2027-03-01 00:00:00 UTC
x-ratelimit-limit: 5000
x-ratelimit-remaining: 4987
vary: Accept, Authorization, Cookie
cache-control: private, max-age=60
§github-pull   "url": "https://api.github.com/repos/acme/shop/pulls/812",
  "node_id": "PR_kwDO@{a12}",
  "number": 812,
  "title": "Rotate the signing key on a schedule",
  "merge_commit_sha": "@{h40}",
  "author_association": "MEMBER",
  "avatar_url": "https://avatars.githubusercontent.com/u/@{d7}?v=4",
  "draft": false
§browser-request GET /account/password HTTP/1.1
Host: shop.acme.io
User-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0
Accept: text/html,application/xhtml+xml
Accept-Encoding: gzip, deflate, br
Referer: https://shop.acme.io/account?tab=security
If-None-Match: "@{h16}"
Sec-Fetch-Mode: navigate
§websocket Connection: Upgrade
Upgrade: websocket
Sec-WebSocket-Version: 13
Sec-WebSocket-Key: @{b16}
Sec-WebSocket-Accept: @{b20}
§multipart Content-Type: multipart/form-data; boundary=----WebKitFormBoundary@{a16}
Content-Disposition: form-data; name="file"; filename="invoice.pdf"
Content-MD5: @{b16}
Idempotency-Key: @{uuid}
§page   "has_more": true,
  "next_cursor": "@{uuid}",
  "page_size": 100,
  "sort_key": "created_at",
  "total_count": @{d4}
§x509         Version: 3 (0x2)
        Signature Algorithm: ecdsa-with-SHA384
        Issuer: C = US, O = Let's Encrypt, CN = E6
            Not After : Feb  2 08:14:20 2027 GMT
        Subject Public Key Info:
            Public Key Algorithm: id-ecPublicKey
                Public-Key: (256 bit)
            X509v3 Key Usage: critical
                Digital Signature
§dns ;; ANSWER SECTION:
acme.io.	300	IN	TXT	"v=spf1 include:_spf.google.com ~all"
acme.io.	300	IN	TXT	"google-site-verification=@{u43}"
acme.io.	300	IN	MX	10 mx1.acme.io.
;; Query time: 18 msec
§links https://github.com/acme/shop/commit/@{h40}
https://acme.sentry.io/issues/@{d10}/?project=@{d7}
https://www.youtube.com/watch?v=@{u11}
https://acme.slack.com/archives/C@{U10}/p@{d16}
https://acme.io/blog/passwordless-login?utm_source=newsletter
`
