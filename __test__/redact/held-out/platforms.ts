export default String.raw`
@@ argocd
Name:               argocd/payments
Project:            default
Repo:               git@github.com:acme/deploy.git
Sync Policy:        Automated (Prune)
Sync Status:        Synced to main («h7»)
Health Status:      Healthy
GROUP  KIND        NAMESPACE  NAME          STATUS
       Secret      payments   payments-env  Synced
apps   Deployment  payments   payments      Synced
@@ flux
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
spec:
  secretRef:
    name: flux-system
status:
  artifact:
    digest: sha256:«h64»
    revision: main@sha1:«h40»
  observedGeneration: 4
@@ cert-manager
kind: ClusterIssuer
spec:
  acme:
    email: ops@acme.io
    privateKeySecretRef:
      name: letsencrypt-account-key
    solvers:
      - dns01:
          cloudflare:
            apiTokenSecretRef:
              key: api-token
@@ k8s-node
System Info:
  System UUID:                «uuid»
  Boot ID:                    «uuid»
  Kernel Version:             6.1.112
  Container Runtime Version:  containerd://1.7.22
  Kubelet Version:            v1.31.2-eks-«h7»
ProviderID:                   aws:///eu-west-1a/i-0«h16»
Taints:                       dedicated=batch:NoSchedule
@@ k8s-rbac
kind: Role
rules:
  - apiGroups: [""]
    resources: ["secrets", "serviceaccounts/token"]
    resourceNames: ["registry-credentials"]
    verbs: ["get", "watch"]
@@ controller-log
I1110 09:14:02.118 1 leaderelection.go:260] successfully acquired lease kube-system/external-secrets
I1110 09:14:02.412 1 reflector.go:368] Caches populated for *v1.Secret
"msg"="syncing item" "key"="payments/api-tls" "reconcileID"="«uuid»"
E1110 09:14:09.001 1 authentication.go:73] "Unable to authenticate the request" err="invalid bearer token"
@@ cdk
ApiStack: deploying... [1/1]
ApiStack: success: Published «h64»:current_account-current_region
ApiStack | 3/9 | CREATE_COMPLETE | AWS::SecretsManager::Secret | DbSecret«H8»
ApiStack.DbSecretName = DbSecret«H8»-«a12»
ApiStack.UserPoolId = eu-west-1_«a9»
ApiStack.UserPoolClientId = «l26»
Stack ARN:
arn:aws:cloudformation:eu-west-1:«d12»:stack/ApiStack/«uuid»
@@ cdk-source
const dbSecret = new secretsmanager.Secret(this, "DbSecret", {
  generateSecretString: {
    generateStringKey: "password",
    excludePunctuation: true,
    passwordLength: 32,
  },
});
dbSecret.grantRead(handler);
const dbPassword = config.requireSecret("dbPassword");
@@ cloudtrail
  "eventSource": "secretsmanager.amazonaws.com",
  "eventName": "GetSecretValue",
  "sourceIPAddress": "10.0.4.17",
  "requestParameters": { "secretId": "prod/orders/db" },
  "responseElements": null,
  "requestID": "«uuid»",
  "eventID": "«uuid»",
  "readOnly": true,
@@ ecs-task
  "taskArn": "arn:aws:ecs:eu-west-1:«d12»:task/prod/«h32»",
  "lastStatus": "STOPPED",
  "startedBy": "ecs-svc/«d19»",
  "secrets": [{
    "name": "DB_PASSWORD",
    "valueFrom": "arn:aws:ssm:eu-west-1:«d12»:parameter/prod/db/password"
  "stoppedReason": "ResourceInitializationError: unable to pull secrets or registry auth"
@@ serverless
provider:
  name: aws
  runtime: nodejs22.x
  environment:
    STRIPE_KEY: $\{ssm:/prod/stripe/key}
    TOKEN_TABLE: !Ref TokenTable
functions:
  authorize:
    handler: src/authorizer.handler
@@ bicep
@secure()
param adminPassword string
resource sql 'Microsoft.Sql/servers@2023-08-01' = {
  properties: {
    administratorLogin: 'sqladmin'
    administratorLoginPassword: adminPassword
    minimalTlsVersion: '1.2'
output storageKeyName string = 'key1'
@@ azure-pipelines
- task: AzureKeyVault@2
  inputs:
    azureSubscription: acme-prod
    KeyVaultName: acme-prod-kv
    SecretsFilter: '*'
- script: ./deploy.sh
  env:
    SYSTEM_ACCESSTOKEN: $(System.AccessToken)
@@ cloud-build
starting build "«uuid»"
FETCHSOURCE
Fetching storage object: gs://acme_cloudbuild/source/«d10».«d6»-«h32».tgz
Step #1: Already have image (with digest): gcr.io/cloud-builders/docker
insertId: «l14»
trace: projects/acme/traces/«h32»
    Hash (crc32c):          «b4»
    Hash (md5):             «b16»
@@ terraform-apply
Initializing provider plugins...
- Installed hashicorp/vault v4.4.0 (signed by HashiCorp)
aws_kms_key.state: Creation complete after 9s [id=«uuid»]
aws_iam_role_policy.read_secrets: Creating...
module.db.aws_security_group.this: Still creating... [10s elapsed]
Error: Error acquiring the state lock
Lock Info:
  ID:        «uuid»
  Operation: OperationTypeApply
  Who:       runner@fv-az«d3»-«d3»
@@ terraform-variable
variable "api_token" {
  description = "Token for the DNS provider"
  type        = string
  sensitive   = true
}
module "db" {
  source = "git::https://github.com/acme/modules.git//rds?ref=«h40»"
  manage_master_user_password = true
  password = data.vault_generic_secret.db.data["password"]
@@ vault-policy
path "secret/data/payments/*" {
  capabilities = ["read", "list"]
}
path "auth/token/renew-self" {
  capabilities = ["update"]
}
@@ vault-mounts
Path          Type         Accessor
cubbyhole/    cubbyhole    cubbyhole_«h8»
secret/       kv           kv_«h8»
token/        token        auth_token_«h8»
approle/      approle      auth_approle_«h8»
@@ keycloak-realm
  "realm": "acme",
  "accessTokenLifespan": 300,
  "revokeRefreshToken": false,
  "resetPasswordAllowed": true,
  "passwordPolicy": "length(12) and notUsername",
  "clientAuthenticatorType": "client-secret",
  "secret": "**********",
  "requiredCredentials": ["password"],
@@ jwt-claims
  "iss": "https://token.actions.githubusercontent.com",
  "sub": "repo:acme/api:ref:refs/heads/main",
  "jti": "«uuid»",
  "token_use": "access",
  "auth_time": 179«d7»,
  "scope": "openid profile email",
@@ otel-span
Span #0
    Trace ID       : «h32»
    Parent ID      : «h16»
    Name           : POST /auth/login
    Kind           : Server
Attributes:
     -> http.response.status_code: Int(200)
     -> service.instance.id: Str(«uuid»)
@@ airflow
[«ts»] {base.py:84} INFO - Retrieving connection 'warehouse'
[«ts»] {taskinstance.py:2612} INFO - Starting attempt 1 of 3
AIRFLOW_CTX_DAG_RUN_ID='scheduled__«ts»'
Host: warehouse.internal, Login: etl, Password: ***
Snowflake query id: «uuid»
Wrote part-00000-«uuid»-c000.snappy.parquet
@@ dbt-refs
      password: "{{ env_var('DBT_PASSWORD') }}"
      authenticator: externalbrowser
      client_session_keep_alive: false
{{ config(materialized='incremental', unique_key='order_id') }}
select {{ dbt_utils.generate_surrogate_key(['order_id', 'line']) }} as line_key
Done. PASS=41 WARN=0 ERROR=0 SKIP=0 TOTAL=41
@@ explain
           id: 1
  select_type: SIMPLE
        table: access_tokens
possible_keys: PRIMARY,idx_token
          key: idx_token
      key_len: 258
        Extra: Using index condition
Executed_Gtid_Set: «uuid»:1-88412
@@ csv
order_id,customer_id,tracking_number,total
«uuid»,cus_«a14»,1Z«U16»,41.90
«uuid»,cus_«a14»,1Z«U16»,8.00
«uuid»,cus_«a14»,,120.50
@@ ethereum
Compiling 12 files with Solc 0.8.27
Deployer: 0x«h40»
Deployed to: 0x«h40»
Transaction hash: 0x«h64»
[PASS] test_TransferToken() (gas: «d5»)
@@ scanners
Detect hardcoded secrets.................................................Passed
detect private key.......................................................Passed
trim trailing whitespace.................................................Fixed
INF 412 commits scanned.
INF no leaks found
jsonwebtoken  <=8.5.1
Severity: high
Total: 3 (UNKNOWN: 0, LOW: 1, MEDIUM: 2, HIGH: 0, CRITICAL: 0)
@@ elixir
    field :password, :string, virtual: true, redact: true
    field :hashed_password, :string
    |> validate_required([:email, :password])
    token = Phoenix.Token.sign(conn, "user", user.id)
  secret_key_base: System.fetch_env!("SECRET_KEY_BASE"),
request_id=«u20» [info] Sent 200 in 12ms
@@ slack-api
  "ok": true,
  "channel": "C«U10»",
  "ts": "179«d7».«d6»",
  "client_msg_id": "«uuid»",
  "bot_id": "B«U10»",
  "text": "Deploy of auth-service finished"
@@ dockerfile-refs
FROM golang:1.23-alpine AS build
ARG GITHUB_TOKEN
WORKDIR /src
COPY go.mod go.sum ./
RUN --mount=type=secret,id=netrc,target=/root/.netrc go mod download
RUN adduser --disabled-password --gecos "" app
COPY --from=build /etc/passwd /etc/passwd
ENV TOKEN_CACHE_DIR=/var/cache/tokens
ENTRYPOINT ["/server"]
@@ curl-tls
* Host api.acme.io:443 was resolved.
* ALPN: curl offers h2,http/1.1
* TLSv1.3 (OUT), TLS handshake, Client hello (1):
*  CAfile: /etc/ssl/certs/ca-certificates.crt
* SSL connection using TLSv1.3 / TLS_AES_256_GCM_SHA384 / X25519
*  subject: CN=api.acme.io
> User-Agent: curl/8.10.1
> Accept: */*
< strict-transport-security: max-age=31536000
* Connection #0 to host api.acme.io left intact
@@ jira
  "key": "AUTH-412",
  "self": "https://acme.atlassian.net/rest/api/3/issue/«d5»",
  "summary": "Password reset email arrives twice",
  "accountId": "«h24»",
  "projectKey": "AUTH",
  "labels": ["tokens", "regression"]
`
