export default String.raw`
§httpie http GET api.fleet.dev/trucks "Authorization:Bearer !{a40}"
§curl-jira curl --request GET --url https://fleet.atlassian.net/rest/api/3/myself --user 'omar@fleet.dev:!{atlassian}'
§curl-apim curl https://fleet.azure-api.net/routes -H 'Ocp-Apim-Subscription-Key: !{h32}'
§curl-form curl -d grant_type=password -d username=omar --data-urlencode 'password=!{pw}' https://sso.fleet.dev/token
§curl-copy curl 'https://portal.fleet.dev/api/me' \
  -H 'accept: */*' \
  -b '_ga=GA1.1.@{d9}.@{d10}; connect.sid=s%3A!{u32}.@{a43}'
§curl-splunk curl https://hec.fleet.dev:8088/services/collector -H "Authorization: Splunk !{uuid}" -d '{"event":"up"}'
§curl-escaped curl -d "{\"client_id\":\"portal\",\"client_secret\":\"!{a32}\"}" https://sso.fleet.dev/oauth/token
§vault-header GET /v1/secret/data/fleet HTTP/1.1
X-Vault-Token: !{hvs}
§shopify X-Shopify-Access-Token: !{shopify}
Content-Type: application/json
§proxy-auth CONNECT api.fleet.dev:443 HTTP/1.1
Proxy-Authorization: Basic !{basic}
§login-post POST /session HTTP/1.1
Content-Type: application/x-www-form-urlencoded

login=omar%40fleet.dev&passwd=!{enc}&remember=1
§redirect Location: https://portal.fleet.dev/cb#access_token=!{u64}&token_type=Bearer&expires_in=7200
§refresh-cookie set-cookie: refresh_token=!{jwt}; Max-Age=2592000; Path=/auth; Secure; HttpOnly
§php-cookie cookie: PHPSESSID=!{l26}; consent=1
§axios     _header: 'POST /v1/jobs HTTP/1.1\r\n' +
      'Accept: application/json\r\n' +
      'X-Auth-Token: !{h40}\r\n' +
§requests-error requests.exceptions.HTTPError: 429 Client Error: Too Many Requests for url: https://api.openweathermap.org/data/2.5/weather?q=Reno&appid=!{h32}
§go-headers map[Accept:[application/json] Authorization:[Bearer !{u43}] User-Agent:[Go-http-client/2.0]]
§feign [RoutesClient#list] ---> GET https://routes.fleet.dev/v1 HTTP/1.1
[RoutesClient#list] apikey: !{a32}
§postman { "key": "apiSecret", "value": "!{a36}", "type": "secret", "enabled": true }
§rest-file @host = https://api.fleet.dev
@token = !{jwt}
§discord-hook DISCORD_WEBHOOK=https://discord.com/api/webhooks/@{d19}/!{u68}
§function-key POST https://fleet-fn.azurewebsites.net/api/ingest?code=!{u54}==
§presigned https://fleet-raw.s3.amazonaws.com/payroll.csv?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Expires=604800&X-Amz-Signature=!{h64}
§websocket WebSocket connection to 'wss://live.fleet.dev/socket?auth_token=!{a32}&vsn=2.0.0' failed
§rtsp Input #0, rtsp, from 'rtsp://admin:!{soft}@@{ip}:554/stream1':
§ftp Command: USER depot
Response: 331 Please specify the password.
Command: PASS !{soft}
§webhook-created {"id":@{d6},"url":"https://fleet.dev/hooks/billing","signing_secret":"!{h64}","active":true}
§grafana-key {"id":7,"name":"provisioner","key":"!{grafana}"}
§otel OTEL_EXPORTER_OTLP_HEADERS="x-honeycomb-team=!{a22}"
§nginx-upstream     proxy_set_header X-Api-Key "!{a40}";
§invoke-rest Invoke-RestMethod -Uri $uri -Headers @{ Authorization = "Bearer !{databricks}" }
§s3-response HTTP/1.1 200 OK
x-amz-id-2: @{b56}
x-amz-request-id: @{U16}
Last-Modified: Mon, 12 Oct 2026 08:14:02 GMT
ETag: "@{h32}-4"
x-amz-server-side-encryption: AES256
x-amz-version-id: @{a32}
Accept-Ranges: bytes
Server: AmazonS3
§azure-response < x-ms-request-id: @{uuid}
< x-ms-correlation-request-id: @{uuid}
< x-ms-ratelimit-remaining-subscription-reads: 11998
< x-ratelimit-remaining-tokens: 149210
< apim-request-id: @{uuid}
< X-Content-Type-Options: nosniff
* Connection #0 to host fleet.openai.azure.com left intact
§preflight OPTIONS /v1/trips HTTP/1.1
Origin: https://portal.fleet.dev
Access-Control-Request-Method: POST
Access-Control-Request-Headers: authorization,x-csrf-token
HTTP/1.1 204 No Content
Access-Control-Max-Age: 600
§csp content-security-policy: default-src 'self'; script-src 'sha256-@{b32}'
referrer-policy: strict-origin-when-cross-origin
permissions-policy: publickey-credentials-get=(self)
set-cookie: locale=en-US; Path=/
x-served-by: cache-sjc@{d7}-SJC
x-vercel-id: sfo1::@{l5}-@{d13}-@{h12}
§problem   "type": "https://api.fleet.dev/problems/validation",
  "status": 422,
  "errors": {
    "password": ["is too short (minimum is 10 characters)"],
    "token": ["has already been used"]
  },
  "traceId": "00-@{h32}-@{h16}-00"
§auth-errors {"message":"Bad credentials","status":"401"}
{"ok":false,"error":"token_revoked"}
{"type":"error","error":{"type":"authentication_error","message":"invalid x-api-key"},"request_id":"req_01@{a22}"}
{"detail":"Authentication credentials were not provided."}
{"message":"Missing Authentication Token"}
§alb
×7 h2 @{t} app/fleet/@{h16} @{ip}:4@{d4} 200 "GET https://api.fleet.dev:443/v1/trucks/@{n} HTTP/2.0" "Root=1-@{h8}-@{h24}"
§envoy [@{t}] "POST /oauth/token HTTP/1.1" 200 - 212 1408 31 "okhttp/4.12.0" "@{uuid}"
[@{t}] "GET /v1/keys HTTP/1.1" 403 UAEX 0 0 2 "curl/8.9.1" "@{uuid}"
[@{t}] "GET /healthz HTTP/1.1" 200 - 0 2 0 "kube-probe/1.30" "@{uuid}"
§claims   "iss": "https://sso.fleet.dev/realms/fleet",
  "sub": "@{uuid}",
  "aud": "portal",
  "token_use": "access",
  "auth_time": 17@{d8},
  "jti": "@{uuid}",
  "scope": "openid profile offline_access"
§authorize https://accounts.google.com/o/oauth2/v2/auth?client_id=@{d12}-@{l32}.apps.googleusercontent.com&response_type=code&scope=email
https://login.microsoftonline.com/@{uuid}/oauth2/v2.0/token
https://sso.fleet.dev/realms/fleet/login-actions/reset-credentials?client_id=portal
§message   "id": "msg_01@{a22}",
  "role": "assistant",
  "content": [{ "type": "tool_use", "id": "toolu_01@{a22}", "name": "lookup" }],
  "stop_reason": "max_tokens",
  "usage": { "input_tokens": @{d4}, "cache_read_input_tokens": @{d5}, "output_tokens": @{n} }
§jira-issue   "key": "FLEET-2184",
  "self": "https://fleet.atlassian.net/rest/api/3/issue/@{d5}",
  "summary": "Password reset mail arrives twice",
  "accountId": "@{h24}",
  "projectTypeKey": "software",
  "statusCategory": { "key": "indeterminate" }
§delivery X-GitHub-Event: push
X-GitHub-Delivery: @{uuid}
X-GitHub-Hook-ID: @{d9}
  "before": "@{h40}",
  "after": "@{h40}",
  "forced": false,
§mail Message-ID: <@{uuid}@mail.fleet.dev>
Subject: Your password was changed
Authentication-Results: mx.google.com; dkim=pass; spf=pass; dmarc=pass
DKIM-Signature: v=1; a=rsa-sha256; d=fleet.dev; s=mail;
 bh=@{b32};
250-AUTH LOGIN PLAIN
250 2.0.0 Ok: queued as @{H11}
§public-key -----BEGIN PUBLIC KEY-----
MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA@{b15}
×5 @{b48}
@{a2}IDAQAB
-----END PUBLIC KEY-----
§wget --2026-10-12 08:14:02--  https://releases.fleet.dev/agent/2.8.1/agent.deb
Resolving releases.fleet.dev... @{ip}
HTTP request sent, awaiting response... 401 Unauthorized
Authentication selected: Basic realm="releases"
Username/Password Authentication Failed.
§reference POST /v1/tokens
Creates a short-lived token for one vehicle.
  -H "Authorization: Bearer {{accessToken}}"
  -u "$CLIENT_ID:$CLIENT_SECRET"
  -d '{"username": "<email>", "password": "<password>"}'
GET /v1/positions?api_key={api_key}&since={timestamp}
§html-head <meta name="csrf-param" content="authenticity_token">
<meta name="keywords" content="fleet, telematics, routing">
<script src="https://cdn.fleet.dev/map.min.js" integrity="sha384-@{b48}" crossorigin="anonymous"></script>
<link rel="stylesheet" href="/assets/application-@{h64}.css">
<a href="/password/forgot">Trouble signing in?</a>
§load-test      ✓ token is returned
     checks.........................: 99.82% ✓ 11204 ✗ 20
     http_req_duration..............: avg=84.1ms p(95)=212ms
     http_reqs......................: 11224  187.06/s
     vus_max........................: 50
§s-client CONNECTED(00000003)
depth=0 CN = api.fleet.dev
Peer signature type: RSA-PSS
Server Temp Key: X25519, 253 bits
Server public key is 2048 bit
    PSK identity: None
    SRP username: None
    TLS session ticket lifetime hint: 7200 (seconds)
Verify return code: 0 (ok)
§subscription   "id": "sub_1@{a23}",
  "object": "subscription",
  "collection_method": "charge_automatically",
  "latest_invoice": "in_1@{a23}",
  "price": { "id": "price_1@{a23}", "lookup_key": "fleet_monthly" },
  "last4": "@{d4}",
§key-listing     "id": "key_@{a16}",
    "label": "Depot scanner",
    "redacted_value": "sk-...@{a4}",
    "scopes": ["positions:write", "tokens:read"],
    "created_by": "user_@{a24}",
    "last_used_at": null
§saml <md:EntityDescriptor entityID="https://sso.fleet.dev/saml" ID="_@{h32}">
  <md:KeyDescriptor use="signing">
  <ds:DigestValue>@{b32}</ds:DigestValue>
  <saml:AuthnContextClassRef>urn:oasis:names:tc:SAML:2.0:ac:classes:PasswordProtectedTransport</saml:AuthnContextClassRef>
</md:EntityDescriptor>
§grpc-describe fleet.auth.v1.TokenService is a service:
service TokenService {
  rpc Issue ( .fleet.auth.v1.IssueRequest ) returns ( .fleet.auth.v1.Token );
  Code: Unauthenticated
  Message: missing bearer token
`
