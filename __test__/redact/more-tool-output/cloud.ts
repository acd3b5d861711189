export default String.raw`
§aws-export export AWS_ACCESS_KEY_ID=@{akid}
export AWS_SECRET_ACCESS_KEY=!{b30}
export AWS_DEFAULT_REGION=us-west-2
§aws-create-key $ aws iam create-access-key --user-name backup --output text
ACCESSKEY	@{akid}	@{t}	!{b30}	Active	backup
§aws-csv Access key ID,Secret access key
@{akid},!{b30}
§aws-prompt AWS Secret Access Key [None]: !{b30}
Default region name [None]: us-west-2
§aws-debug DEBUG - CanonicalRequest:
host:sts.us-west-2.amazonaws.com
x-amz-security-token:!{sts}
§aws-put-parameter aws ssm put-parameter --name /fleet/smtp/password --type SecureString --value "!{pw}"
§aws-create-secret aws secretsmanager create-secret --name fleet/webhook --secret-string '!{h40}'
§aws-lambda-env aws lambda update-function-configuration --function-name notify --environment "Variables={STAGE=prod,API_TOKEN=!{a32}}"
§aws-cognito aws cognito-idp initiate-auth --auth-flow USER_PASSWORD_AUTH --auth-parameters USERNAME=omar,PASSWORD=!{soft}
§aws-cognito-client         "ClientName": "portal",
        "ClientId": "@{l26}",
        "ClientSecret": "!{l51}",
§aws-stack-params   {
    "ParameterKey": "DatabasePassword",
    "ParameterValue": "!{pw}"
  }
§aws-ecr $ aws ecr get-login-password --region us-west-2
!{ecr}
§aws-elasticache aws elasticache modify-replication-group --replication-group-id jobs --auth-token !{a40} --apply-immediately
§gcloud-secret $ gcloud secrets versions access latest --secret=db-password
!{pw}
§gcloud-secret-create printf '%s' '!{a32}' | gcloud secrets create partner-api-key --data-file=-
§gcloud-env gcloud functions deploy ingest --set-env-vars REGION=eu,SLACK_BOT_TOKEN=!{slack}
§gcloud-hmac metadata:
  accessId: GOOG1E@{z55}
  state: ACTIVE
secret: !{b30}
§gcloud-windows ip_address: @{ip}
password:   !{wild}
username:   omar
§firebase firebase deploy --only hosting --token "!{refresh}"
§az-token {
  "accessToken": "!{jwt}",
  "subscription": "@{uuid}",
  "tokenType": "Bearer"
}
§az-redis {
  "primaryKey": "!{b32}",
  "secondaryKey": "!{b32}"
}
§az-cognitive $ az cognitiveservices account keys list -n fleet-ocr -g prod
{
  "key1": "!{h32}",
  "key2": "!{h32}"
}
§az-blob az storage blob list --account-name fleetdata --account-key '!{b64}' -c raw
§az-vm az vm create -g prod -n jump --image Win2022Datacenter --admin-username omar --admin-password '!{hum}'
§az-appsettings   {
    "name": "MAIL_API_KEY",
    "slotSetting": false,
    "value": "!{sendgrid}"
  },
§az-publish <publishProfile publishMethod="MSDeploy" userName="$fleet" userPWD="!{a60}" />
§doctl-config access-token: !{do}
context: default
§doctl-connection URI
mysql://doadmin:!{avns}@fleet-do-user-@{d7}-0.db.ondigitalocean.com:25060/defaultdb
§heroku-auth Client:      <none>
Description: Long-lived user authorization
Scope:       global
Token:       !{heroku}
§heroku-set Setting POSTMARK_API_TOKEN and restarting ⬢ fleet... done, v212
POSTMARK_API_TOKEN: !{uuid}
§fly-attach The following secret was added to fleet:
  DATABASE_URL=postgres://fleet:!{a15}@fleet-db.flycast:5432/fleet
§vault-login Key                  Value
---                  -----
token                !{hvlong}
token_duration       768h
§vault-put vault kv put secret/fleet/mqtt user=gateway pass='!{pw}'
§vault-unseal vault operator unseal !{b33}
§consul AccessorID:       @{uuid}
SecretID:         !{uuid}
Description:      Bootstrap Token (Global Management)
§netlify netlify deploy --dir=dist --auth !{netlify} --site @{uuid}
§doppler doppler run --token="!{doppler}" -- node server.js
§scaleway access_key: SCW@{U17}
secret_key: !{uuid}
default_zone: fr-par-1
§certbot dns_cloudflare_email = ops@fleet.dev
dns_cloudflare_api_key = !{h37}
§openshift oc login --token=sha256~!{u43} --server=https://api.ocp.fleet.dev:6443
§roles         "Path": "/service-role/",
        "RoleName": "fleet-secrets-reader",
        "RoleId": "AROA@{z17}",
        "CreateDate": "@{t}",
        "MaxSessionDuration": 3600,
        "Principal": { "Service": "ecs-tasks.amazonaws.com" },
        "Action": "sts:AssumeRole"
§kms     "KeyMetadata": {
        "KeyId": "@{uuid}",
        "KeyUsage": "ENCRYPT_DECRYPT",
        "KeyState": "Enabled",
        "KeyManager": "CUSTOMER",
        "KeySpec": "SYMMETRIC_DEFAULT",
        "MultiRegion": false
§rds             "DBInstanceIdentifier": "fleet-prod",
            "MasterUsername": "fleet",
            "DbiResourceId": "db-@{z26}",
            "CACertificateIdentifier": "rds-ca-rsa2048-g1",
            "IAMDatabaseAuthenticationEnabled": true,
            "MasterUserSecret": {
                "SecretArn": "arn:aws:secretsmanager:us-west-2:@{d12}:secret:rds!db-@{uuid}",
                "SecretStatus": "active"
            "Address": "fleet-prod.@{l12}.us-west-2.rds.amazonaws.com",
§tags   "Tags": [
    { "Key": "Environment", "Value": "production" },
    { "Key": "CostCenter", "Value": "CC-4410" },
    { "Key": "aws:cloudformation:stack-name", "Value": "fleet-auth" }
  ],
  "KeyName": "ops-bastion",
  "VpcId": "vpc-0@{h16}",
  "GroupId": "sg-0@{h16}"
§sqs     "MessageId": "@{uuid}",
    "MD5OfMessageBody": "@{h32}",
    "SequenceNumber": "@{d20}",
    "MessageDeduplicationId": "@{h64}"
§parameters $ aws ssm describe-parameters --output table
|  /fleet/db/password        |  SecureString  |  4  |
|  /fleet/maps/api_key       |  SecureString  |  1  |
|  /fleet/auth/token_ttl     |  String        |  2  |
|  /fleet/mqtt/host          |  String        |  1  |
§cdk FleetStack: deploying... [1/1]
FleetStack: success: Published @{h64}:current_account-current_region
FleetStack | 2/9 | CREATE_COMPLETE | AWS::SecretsManager::Secret | DbSecret@{H8}
FleetStack | 5/9 | CREATE_IN_PROGRESS | AWS::ApiGateway::ApiKey | PartnerKey@{H8}
FleetStack.ApiEndpoint = https://@{l10}.execute-api.us-west-2.amazonaws.com/prod/
FleetStack.UserPoolId = us-west-2_@{a9}
Stack ARN:
arn:aws:cloudformation:us-west-2:@{d12}:stack/FleetStack/@{uuid}
§aws-denied An error occurred (AccessDeniedException) when calling the GetParameter operation:
User: arn:aws:sts::@{d12}:assumed-role/ci/GitHubActions is not authorized to perform: ssm:GetParameter
InvalidClientTokenId: The security token included in the request is invalid.
	status code: 403, request id: @{uuid}
Found credentials in shared credentials file: ~/.aws/credentials
§aws-help SYNOPSIS
            get-secret-value
          --secret-id <value>
          [--version-id <value>]
          [--version-stage <value>]
       --no-sign-request (boolean)
       Do not sign requests. Credentials will not be loaded.
§streams
×8 ecs/tracker/@{h32}	@{d13}
§gcloud-secrets NAME                 CREATED              REPLICATION_POLICY
db-password          2026-03-02T10:14:09  automatic
partner-api-key      2026-05-18T16:40:51  automatic
oauth-client-secret  2026-08-30T08:02:33  user_managed
§gcloud-vm canIpForward: false
cpuPlatform: Intel Broadwell
fingerprint: @{b8}
id: '@{d19}'
labelFingerprint: @{b8}
metadata:
  items:
  - key: enable-oslogin
    value: 'TRUE'
§gcloud-auth Credentialed Accounts
ACTIVE  ACCOUNT
*       omar@fleet.dev
Activated service account credentials for: [ci@fleet-prod.iam.gserviceaccount.com]
Credentials saved to file: [/home/omar/.config/gcloud/application_default_credentials.json]
Fetching cluster endpoint and auth data.
Operation [operation-@{d13}-@{h13}-@{h8}] finished successfully.
§bigquery Waiting on bqjob_r@{h16}_@{h16}_1 ... (2s) Current status: DONE
| day        | tokens_used | requests |
| 2026-10-01 |     @{d7} |    @{d5} |
| 2026-10-02 |     @{d7} |    @{d5} |
§az-assignment     "principalId": "@{uuid}",
    "principalType": "ServicePrincipal",
    "roleDefinitionName": "Key Vault Secrets User",
    "condition": null,
    "type": "Microsoft.Authorization/roleAssignments"
§az-credentials     "customKeyIdentifier": null,
    "displayName": "rbac",
    "endDateTime": "@{t}",
    "keyId": "@{uuid}",
    "secretText": null,
§bicep @secure()
param sqlAdminPassword string
resource sql 'Microsoft.Sql/servers@2023-05-01-preview' = {
  properties: {
    administratorLogin: 'fleetadmin'
    administratorLoginPassword: sqlAdminPassword
    value: '@Microsoft.KeyVault(VaultName=fleet;SecretName=MailKey)'
§doctl-clusters ID                                      Name        Region    Status
×6 @{uuid}    k8s-@{word}    sfo3      running
§heroku-build -----> Building on the Heroku-24 stack
-----> Using buildpack: heroku/python
-----> Installing requirements with pip
-----> Discovering process types
       Procfile declares types -> release, web, worker
-----> Launching...
       https://fleet-@{h12}.herokuapp.com/ deployed to Heroku
§fly-status PROCESS  ID              VERSION  REGION  STATE    CHECKS
×5 app      @{h14}  48       sjc     started  1 passing
vol_@{l16}  created  data  10GB
§vault-mounts Path          Type         Accessor              Description
cubbyhole/    cubbyhole    cubbyhole_@{h8}    per-token private secret storage
identity/     identity     identity_@{h8}     identity store
secret/       kv           kv_@{h8}           key/value secret storage
token/        token        auth_token_@{h8}   token based credentials
§vault-metadata ======= Secret Path =======
secret/data/fleet/mqtt
created_time       @{t}
custom_metadata    <nil>
destroyed          false
version            3
Success! Uploaded policy: fleet-read
§vercel-env > Environment Variables found for fleet/portal
 name                 value        environments
 AUTH_SECRET          Encrypted    Production
 RESEND_API_KEY       Encrypted    Preview, Production
Inspect: https://vercel.com/fleet/portal/@{a28}
Preview: https://portal-@{l9}-fleet.vercel.app
§cognito-user     "Username": "@{uuid}",
    "UserStatus": "FORCE_CHANGE_PASSWORD",
    "Enabled": true,
    "ExplicitAuthFlows": ["ALLOW_USER_PASSWORD_AUTH", "ALLOW_REFRESH_TOKEN_AUTH"],
    "RefreshTokenValidity": 30,
    "AccessTokenValidity": 60,
    "EnableTokenRevocation": true,
    "PreventUserExistenceErrors": "ENABLED"
§acm         "CertificateArn": "arn:aws:acm:us-east-1:@{d12}:certificate/@{uuid}",
        "DomainName": "portal.fleet.dev",
        "KeyAlgorithm": "RSA-2048",
        "ValidationStatus": "SUCCESS",
        "ResourceRecord": {
            "Name": "_@{h32}.portal.fleet.dev.",
            "Type": "CNAME",
            "Value": "_@{h32}.@{w10}.acm-validations.aws."
§ec2-metadata-options     "ClientToken": "@{uuid}",
    "EbsOptimized": true,
    "PrivateDnsName": "ip-10-2-14-88.us-west-2.compute.internal",
    "MetadataOptions": {
        "HttpTokens": "required",
        "HttpPutResponseHopLimit": 2
    "VolumeId": "vol-0@{h16}",
    "NetworkInterfaceId": "eni-0@{h16}",
§s3-objects     "Contents": [
            "Key": "positions/dt=2026-10-12/part-00000-@{uuid}.snappy.parquet",
            "Size": @{d7},
            "StorageClass": "STANDARD_IA",
            "Owner": { "ID": "@{h64}" }
    "KeyCount": 1,
    "IsTruncated": false
§serverless service: fleet-notify
provider:
  name: aws
  runtime: nodejs22.x
  environment:
    TWILIO_AUTH_TOKEN: $\{ssm:/fleet/twilio/token}
    SECRET_NAME: fleet/prod/notify
  apiGateway:
    apiKeys:
      - partner-key
§cloudbuild - name: gcr.io/cloud-builders/docker
  args: ['build', '-t', 'us-docker.pkg.dev/$PROJECT_ID/fleet/api:$SHORT_SHA', '.']
  secretEnv: ['REGISTRY_PASSWORD']
availableSecrets:
  secretManager:
  - versionName: projects/@{d12}/secrets/registry-password/versions/latest
    env: REGISTRY_PASSWORD
§az-aks   "addonProfiles": {
    "azureKeyvaultSecretsProvider": {
      "config": { "enableSecretRotation": "true", "rotationPollInterval": "2m" },
  "fqdn": "fleet-@{l8}.hcp.westus2.azmk8s.io",
  "nodeResourceGroup": "MC_prod_fleet_westus2",
  "provisioningState": "Succeeded",
  "servicePrincipalProfile": { "clientId": "msi", "secret": null },
§heroku-pg === DATABASE_URL
Plan:                  Standard 0
Status:                Available
Data Size:             4.1 GB / 64 GB (6.41%)
Connections:           22/120
Credentials:           2
Data Encryption:       In Use
Add-on:                postgresql-@{word}-@{d5}
§vault-denied Error reading secret/data/fleet/mqtt: Error making API request.
URL: GET https://vault.fleet.dev:8200/v1/secret/data/fleet/mqtt
Code: 403. Errors:
	* permission denied
Token (will be hidden):
§nomad ID            = @{h8}
Eval ID       = @{h8}
Name          = tracker.api[0]
Node Name     = worker-07
Client Status = running
Template: Missing: vault.read(secret/data/fleet/db)
`
