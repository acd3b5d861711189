export default String.raw`
§aws-credentials [default]
aws_access_key_id = @{akid}
aws_secret_access_key = !{b30}
§aws-assume {
    "Credentials": {
        "SecretAccessKey": "!{b30}",
        "SessionToken": "!{sts}",
        "Expiration": "@{t}"
    }
}
§aws-set $ aws configure set aws_secret_access_key !{b30} --profile ci
§aws-secret-value     "Name": "prod/db",
    "SecretString": "{\"username\":\"app\",\"password\":\"!{wild}\"}",
§aws-ssm         "Name": "/prod/api/db_password",
        "Type": "SecureString",
        "Value": "!{pw}",
§aws-rds aws rds create-db-instance --engine postgres --master-username app --master-user-password '!{pw}'
§aws-ecs-env {
  "name": "JWT_SECRET",
  "value": "!{h64}"
},
§aws-profile aws iam create-login-profile --user-name dana --password '!{hum}' --password-reset-required
§gcloud-token $ gcloud auth print-access-token
!{ya}
§gcloud-adc {
  "client_secret": "!{gocs}",
  "refresh_token": "!{refresh}",
  "type": "authorized_user"
}
§gcloud-sa   "private_key_id": "@{h40}",
  "private_key": "-----BEGIN @{priv}-----\n!{b48}\n@{b48}\n-----END @{priv}-----\n",
§gcloud-sql gcloud sql users set-password postgres --instance=main --password=!{soft}
§gcloud-key $ gcloud services api-keys get-key-string @{uuid}
keyString: !{google}
§az-sp {
  "appId": "@{uuid}",
  "password": "!{azsp}",
  "tenant": "@{uuid}"
}
§az-storage-keys   {
    "keyName": "key1",
    "permissions": "FULL",
    "value": "!{b64}"
  },
§az-conn DefaultEndpointsProtocol=https;AccountName=acmelogs;AccountKey=!{b64};EndpointSuffix=core.windows.net
§az-login az login --service-principal -u @{uuid} -p !{azsp} --tenant @{uuid}
§az-vault az keyvault secret set --vault-name kv-prod --name SqlPassword --value '!{pw}'
§az-sas azcopy copy dump.tar "https://acme.blob.core.windows.net/bak?sp=rw&se=2028-01-01&sv=2022-11-02&sr=c&sig=!{sig}"
§doctl-init doctl auth init -t !{do}
§doctl-users Name       Role       Password
doadmin    primary    !{avns}
§heroku-config === shop-prod Config Vars
DATABASE_URL:    postgres://@{w14}:!{h64}@ec2-3-9-1-4.compute-1.amazonaws.com:5432/d@{l13}
RACK_ENV:        production
SECRET_KEY_BASE: !{h128}
§heroku-token $ heroku auth:token
!{uuid}
§fly-set fly secrets set SESSION_SECRET=!{b32} -a shop
§fly-pg Postgres cluster shop-db created
  Username:    postgres
  Password:    !{a15}
  Proxy port:  5432
§fly-token $ fly tokens create deploy
FlyV1 !{fly}
§vault-init Unseal Key 1: !{b33}
Unseal Key 2: !{b33}

Initial Root Token: !{hvs}
§vault-kv ====== Data ======
Key         Value
---         -----
password    !{hum}
username    billing
§vault-approle vault write auth/approle/login role_id=@{uuid} secret_id=!{uuid}
§vercel vercel deploy --prod --token !{a24}
§cloudflare CLOUDFLARE_API_TOKEN=!{u40} npx wrangler deploy
§hcloud [[contexts]]
name = "prod"
token = "!{a64}"
§s3cmd host_base = fra1.digitaloceanspaces.com
secret_key = !{b30}
§mc mc alias set store https://minio.acme.io admin !{soft}
§openstack export OS_USERNAME=deploy
export OS_PASSWORD='!{pw}'
§databricks [DEFAULT]
host = https://dbc-@{h8}.cloud.databricks.com
token = !{databricks}
§caller {
    "UserId": "AIDA@{z17}",
    "Account": "@{d12}",
    "Arn": "arn:aws:iam::@{d12}:user/deploy"
}
§secret-list     "ARN": "arn:aws:secretsmanager:eu-west-1:@{d12}:secret:prod/db-@{a6}",
    "Name": "prod/db",
    "Description": "Password for the orders database",
    "KmsKeyId": "@{uuid}",
    "RotationEnabled": true,
    "LastChangedDate": "@{t}",
    "SecretVersionsToStages": {
        "@{uuid}": ["AWSCURRENT"]
§configure-list    profile                <not set>             None    None
access_key     ****************@{z4} shared-credentials-file
secret_key     ****************@{a4} shared-credentials-file
    region                eu-west-1      config-file    ~/.aws/config
§instances $ aws ec2 describe-instances --output text
×9 i-0@{h16}	ami-0@{h16}	t3.medium	@{ip}	running
§s3-ls $ aws s3 ls s3://acme-uploads/ --recursive
×9 2026-11-04 09:12:44     @{d6} avatars/@{uuid}.png
§s3-head     "ContentLength": @{d5},
    "ETag": "\"@{h32}\"",
    "VersionId": "@{a32}",
    "ChecksumSHA256": "@{b32}",
    "ServerSideEncryption": "aws:kms",
    "BucketKeyEnabled": true
§aws-errors An error occurred (ExpiredToken) when calling the ListBuckets operation: The provided token has expired.
Unable to locate credentials. You can configure credentials by running "aws configure".
Error when retrieving token from sso: Token has expired and refresh failed
§lambda START RequestId: @{uuid} Version: $LATEST
×6 REPORT RequestId: @{uuid}	Duration: @{n}.21 ms	Memory Size: 512 MB
XRAY TraceId: 1-@{h8}-@{h24}	SegmentId: @{h16}	Sampled: true
§aws-config [profile staging]
sso_session = acme
sso_account_id = @{d12}
credential_source = Ec2InstanceMetadata
credential_process = /usr/local/bin/aws-vault export staging
mfa_serial = arn:aws:iam::@{d12}:mfa/dana
§gcloud-builds ID                                    CREATE_TIME           STATUS
×8 @{uuid}  @{t}  SUCCESS
§gcloud-iam bindings:
- members:
  - serviceAccount:api@acme-prod.iam.gserviceaccount.com
  role: roles/secretmanager.secretAccessor
etag: BwY@{a8}=
version: 1
§gcloud-keys KEY_ID                                    CREATED_AT
×5 @{h40}  @{t}
§gcloud-run gcloud run deploy api --set-secrets=DB_PASSWORD=db-password:latest
Created version [3] of the secret [stripe-key].
Your active configuration is: [default]
§az-account   "environmentName": "AzureCloud",
  "homeTenantId": "@{uuid}",
  "id": "@{uuid}",
  "isDefault": true,
  "name": "Pay-As-You-Go",
  "state": "Enabled",
§az-error AADSTS7000215: Invalid client secret provided.
Trace ID: @{uuid}
Correlation ID: @{uuid}
Timestamp: @{t}
§doctl-ssh ID          Name      FingerPrint
×4 @{d8}    @{word}    @{h2}:@{h2}:9c:41:@{h2}:07:e3:@{h2}:5b:aa:10:@{h2}:c8:6f:32:@{h2}
§heroku-router
×6 @{t} heroku[router]: at=info method=GET path="/cart" request_id=@{uuid} dyno=web.1 status=200
§heroku-releases v81  Set STRIPE_SECRET_KEY config vars  dana@acme.io
v80  Deploy @{h8}                    dana@acme.io
v79  Rotate credentials for DATABASE    heroku-postgresql
§fly-list NAME            DIGEST            CREATED AT
DATABASE_URL    @{h16}  2h ago
SECRET_KEY_BASE @{h16}  2h ago
SMTP_PASSWORD   @{h16}  9d ago
§vault-status Seal Type       shamir
Initialized     true
Sealed          false
Total Shares    5
Threshold       3
Cluster Name    vault-cluster-@{h8}
Cluster ID      @{uuid}
§vault-role token_ttl             1h
token_max_ttl         4h
token_policies        [default billing]
token_type            default
secret_id_num_uses    0
bind_secret_id        true
§vault-policy path "secret/data/billing/*" {
  capabilities = ["read", "list"]
}
§az-acr   "passwords": [
    {
      "name": "password",
      "value": "!{b39}"
    }
§az-bus Endpoint=sb://acme.servicebus.windows.net/;SharedAccessKeyName=send;SharedAccessKey=!{b32}
§boto s3 = boto3.client("s3", aws_access_key_id="@{akid}", aws_secret_access_key="!{b30}")
§rclone [b2]
type = b2
account = @{h12}
key = !{a31}
§cloudtrail     "eventVersion": "1.09",
    "eventSource": "secretsmanager.amazonaws.com",
    "eventName": "GetSecretValue",
    "sourceIPAddress": "@{ip}",
    "requestParameters": { "secretId": "prod/payments/stripe" },
    "responseElements": null,
    "requestID": "@{uuid}",
    "eventID": "@{uuid}",
    "readOnly": true,
    "recipientAccountId": "@{d12}"
§iam-policy   "Version": "2012-10-17",
  "Statement": [{
    "Sid": "ReadAppSecrets",
    "Effect": "Allow",
    "Action": ["secretsmanager:GetSecretValue", "kms:Decrypt"],
    "Resource": "arn:aws:kms:eu-west-1:@{d12}:key/@{uuid}",
    "Condition": { "Bool": { "aws:MultiFactorAuthPresent": "true" } }
  }]
§password-policy     "PasswordPolicy": {
        "MinimumPasswordLength": 14,
        "RequireSymbols": true,
        "AllowUsersToChangePassword": true,
        "ExpirePasswords": false,
        "MaxPasswordAge": 90,
        "PasswordReusePrevention": 24
§ecs-task   "taskArn": "arn:aws:ecs:eu-west-1:@{d12}:task/prod/@{h32}",
  "lastStatus": "STOPPED",
  "stoppedReason": "ResourceInitializationError: unable to pull secrets or registry auth",
  "startedBy": "ecs-svc/@{d19}",
  "secrets": [{
    "name": "DB_PASSWORD",
    "valueFrom": "arn:aws:ssm:eu-west-1:@{d12}:parameter/prod/db_password"
§lambda-config     "FunctionName": "rotate-db-password",
    "Runtime": "python3.12",
    "Handler": "rotate.handler",
    "CodeSize": @{d6},
    "CodeSha256": "@{b32}",
    "RevisionId": "@{uuid}",
    "PackageType": "Zip",
    "LastUpdateStatus": "Successful"
§s3-error <Error>
  <Code>NoSuchKey</Code>
  <Message>The specified key does not exist.</Message>
  <Key>exports/2026/11/orders.csv</Key>
  <RequestId>@{U16}</RequestId>
  <HostId>@{b56}</HostId>
</Error>
§cloudformation Parameters:
  DBPassword:
    Type: String
    NoEcho: true
Resources:
  Database:
    Type: AWS::RDS::DBInstance
    Properties:
      MasterUserPassword: !Ref DBPassword
      DBInstanceClass: db.t4g.medium
§dynamo     "TableName": "sessions",
    "KeySchema": [
        { "AttributeName": "pk", "KeyType": "HASH" },
        { "AttributeName": "sk", "KeyType": "RANGE" }
    ],
    "TableId": "@{uuid}",
    "ItemCount": @{d5}
§gcloud-log insertId: @{l14}
logName: projects/acme-prod/logs/run.googleapis.com%2Fstderr
resource:
  labels:
    revision_name: api-00042-@{w3}
  type: cloud_run_revision
severity: WARNING
spanId: '@{d19}'
trace: projects/acme-prod/traces/@{h32}
§gsutil-stat gs://acme-backups/shop.sql.gz:
    Storage class:          NEARLINE
    Content-Length:         @{d8}
    Hash (crc32c):          @{b4}
    Hash (md5):             @{b16}
    Generation:             @{d16}
    Metageneration:         1
§az-vault-show   "id": "/subscriptions/@{uuid}/resourceGroups/prod/providers/Microsoft.KeyVault/vaults/kv-prod",
  "location": "westeurope",
  "properties": {
    "enableRbacAuthorization": true,
    "softDeleteRetentionInDays": 90,
    "vaultUri": "https://kv-prod.vault.azure.net/"
§fly-deploy ==> Verifying app config
Validating /home/dana/shop/fly.toml
image: registry.fly.io/shop:deployment-01J@{U23}
image size: 184 MB
Updating existing machines in 'shop' with rolling strategy
> [1/2] Machine @{h14} [app] update succeeded
Secrets are staged for the first deployment
§wrangler name = "edge-api"
main = "src/index.ts"
account_id = "@{h32}"
compatibility_date = "2026-09-01"
[[kv_namespaces]]
binding = "SESSIONS"
id = "@{h32}"
`
