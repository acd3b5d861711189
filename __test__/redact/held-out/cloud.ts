export default String.raw`
@@ aws-credentials
[staging]
region = eu-west-1
aws_secret_access_key = «!s40»
@@ aws-configure-set
+ aws configure set aws_secret_access_key «!s40» --profile ci
@@ aws-session
export AWS_SESSION_TOKEN="«!sts»"
@@ aws-create-key
        "Status": "Active",
        "SecretAccessKey": "«!s40»",
        "CreateDate": "«ts»"
@@ aws-secret-value
{
    "Name": "prod/orders/db",
    "VersionId": "«uuid»",
    "SecretString": "{\"username\":\"orders\",\"password\":\"«!pw»\"}"
}
@@ aws-ssm
    "Parameter": {
        "Name": "/prod/db/password",
        "Type": "SecureString",
        "Value": "«!pw»",
        "Version": 3
@@ aws-rds
aws rds modify-db-instance --db-instance-identifier orders --master-user-password '«!human»' --apply-immediately
@@ aws-ecs
"environment": [{"name": "PORT", "value": "8080"}, {"name": "JWT_SECRET", "value": "«!h64»"}]
@@ cfn-param
aws cloudformation create-stack --stack-name api --parameters ParameterKey=DBPassword,ParameterValue=«!a20»
@@ gcloud-token
$ gcloud auth print-access-token
«!ya»
@@ gcloud-adc
  "refresh_token": "«!grefresh»",
  "type": "authorized_user"
@@ gcloud-sa
  "type": "service_account",
  "private_key": "-----BEGIN «PK»-----\n«!pemjson»\n-----END «PK»-----\n",
@@ gcloud-sql
gcloud sql users set-password postgres --instance=main --password=«!simple»
@@ gcloud-secret
$ gcloud secrets versions access latest --secret=db-password
«!a24»
@@ google-oauth
{"web":{"client_id":"«d12»-«l32».apps.googleusercontent.com","client_secret":"«!goc»"}}
@@ az-sp
{
  "appId": "«uuid»",
  "password": "«!azsp»",
  "tenant": "«uuid»"
}
@@ az-storage-keys
    "keyName": "key1",
    "permissions": "FULL",
    "value": "«!b64»"
@@ az-connection
DefaultEndpointsProtocol=https;AccountName=acmelogs;AccountKey=«!b64»;EndpointSuffix=core.windows.net
@@ az-bus
Endpoint=sb://acme.servicebus.windows.net/;SharedAccessKeyName=RootManageSharedAccessKey;SharedAccessKey=«!b32»
@@ az-login
az login --service-principal -u «uuid» -p «!azsp» --tenant «uuid»
@@ az-sas
azcopy copy dump.sql "https://acme.blob.core.windows.net/backups?sp=rwl&se=2028-01-01&sv=2022-11-02&sr=c&sig=«!a43»%3D"
@@ doctl
access-token: «!do»
context: default
@@ heroku-config
=== acme-api Config Vars
RAILS_ENV:        production
SECRET_KEY_BASE:  «!h128»
@@ heroku-auth
Description: ci
Scope:       global
Token:       «!heroku»
@@ fly-token
$ fly tokens create deploy
FlyV1 «!fly»
@@ fly-secrets
fly secrets set SESSION_SECRET=«!b32» -a acme-web
@@ vault-login
Key                  Value
---                  -----
token                «!hvslong»
token_duration       768h
@@ vault-unseal
Unseal Key 1: «!b33»
@@ vault-root
Initial Root Token: «!hvs»
@@ vault-kv
====== Data ======
Key         Value
password    «!human»
username    billing
@@ vault-approle
vault write auth/approle/login role_id=web secret_id=«!uuid»
@@ tfvars
db_username = "app"
db_password = "«!pw»"
@@ tf-state
            "name": "orders",
            "master_password": "«!pwsafe»",
@@ tf-output
  "admin_password": {
    "sensitive": true,
    "type": "string",
    "value": "«!pw»"
@@ tf-plan
      ~ environment {
          ~ variables = {
              + "DD_API_KEY" = "«!h32»"
@@ terraformrc
credentials "app.terraform.io" {
  token = "«!tfc»"
}
@@ tf-var
terraform apply -auto-approve -var="cloudflare_api_token=«!u40»"
@@ pulumi-set
pulumi config set --secret dbPassword '«!pw»'
@@ pulumi-passphrase
export PULUMI_CONFIG_PASSPHRASE="«!phrase»"
@@ pulumi-credentials
    "accessTokens": {
        "https://api.pulumi.com": "«!pulumi»"
@@ vercel
vercel deploy --prod --token «!a24»
@@ aws-identity
{
    "UserId": "AIDA«B17»",
    "Account": "«d12»",
    "Arn": "arn:aws:iam::«d12»:user/deploy"
}
@@ aws-configure-list
      Name                    Value             Type    Location
   profile                <not set>             None    None
access_key     ****************«B4» shared-credentials-file
secret_key     ****************«a4» shared-credentials-file
    region                us-east-1      config-file    ~/.aws/config
@@ aws-describe-secret
    "ARN": "arn:aws:secretsmanager:us-east-1:«d12»:secret:prod/db-«a6»",
    "Name": "prod/db",
    "KmsKeyId": "«uuid»",
    "RotationEnabled": true,
    "LastChangedDate": "«ts»",
    "VersionIdsToStages": {
        "«uuid»": [
            "AWSCURRENT"
@@ aws-s3-list
            "Key": "exports/2026/«uuid».parquet",
            "ETag": "\"«h32»\"",
            "ChecksumSHA256": "«b32»",
            "Size": «d6»,
            "StorageClass": "STANDARD",
            "Owner": {
                "ID": "«h64»"
@@ aws-ec2
    "ImageId": "ami-0«h16»",
    "InstanceId": "i-0«h16»",
    "KeyName": "bastion-prod",
    "SubnetId": "subnet-0«h16»",
    "MetadataOptions": {
        "HttpTokens": "required",
        "HttpEndpoint": "enabled"
    "Tags": [
        "Key": "Environment",
        "Value": "production"
@@ aws-errors
An error occurred (ExpiredToken) when calling the ListBuckets operation: The provided token has expired.
Unable to locate credentials. You can configure credentials by running "aws configure".
status code: 403, request id: «U16», host id: «b56»
Error loading SSO Token: Token for acme does not exist
@@ aws-lambda
START RequestId: «uuid» Version: $LATEST
«ts» «uuid» INFO loaded secret prod/orders/db from cache
END RequestId: «uuid»
REPORT RequestId: «uuid» Duration: 81.22 ms Billed Duration: 82 ms
XRAY TraceId: 1-«h8»-«h24» SegmentId: «h16» Sampled: true
@@ aws-config
[profile prod]
sso_session = acme
sso_account_id = «d12»
sso_role_name = ReadOnly
credential_process = /usr/local/bin/aws-vault export --format=json prod
web_identity_token_file = /var/run/secrets/eks.amazonaws.com/serviceaccount/token
@@ aws-password-policy
    "PasswordPolicy": {
        "MinimumPasswordLength": 14,
        "RequireSymbols": true,
        "AllowUsersToChangePassword": true,
        "ExpirePasswords": false,
        "PasswordReusePrevention": 24
@@ cfn
  DBPassword:
    Type: String
    NoEcho: true
  Database:
    Type: AWS::RDS::DBInstance
    Properties:
      MasterUserPassword: !Ref DBPassword
      KmsKeyId: !GetAtt StorageKey.Arn
      MasterUsername: '{{resolve:secretsmanager:prod/db:SecretString:username}}'
@@ gcloud-keys
$ gcloud iam service-accounts keys list --iam-account ci@acme.iam.gserviceaccount.com
KEY_ID                                    CREATED_AT
«h40»  «ts»
Created version [4] of the secret [stripe-key].
name: projects/«d12»/secrets/stripe-key/versions/4
etag: BwY«a8»=
Credentials saved to file: [/home/dev/.config/gcloud/application_default_credentials.json]
@@ gcloud-run
$ gcloud run deploy api --set-secrets=DB_PASSWORD=db-password:latest
Deploying container to Cloud Run service [api] in project [acme-«d6»]
Service [api] revision [api-00042-«l3»] has been deployed
Service URL: https://api-«l10»-uc.a.run.app
@@ az-account
  "environmentName": "AzureCloud",
  "homeTenantId": "«uuid»",
  "id": "«uuid»",
  "isDefault": true,
  "principalId": "«uuid»",
  "clientId": "«uuid»",
  "keyVaultReferenceIdentity": "SystemAssigned",
  "adminPassword": null,
  "disablePasswordAuthentication": true,
  "secretUri": "https://acme.vault.azure.net/secrets/db/«h32»"
@@ az-error
AADSTS7000215: Invalid client secret provided.
Trace ID: «uuid»
Correlation ID: «uuid»
@@ fly-list
NAME            DIGEST            CREATED AT
DATABASE_URL    «h16»  2h ago
SECRET_KEY_BASE «h16»  3d ago
image: registry.fly.io/acme:deployment-«U26»
Machine «h14» [app] update finished: success
@@ heroku-log
«ts» heroku[router]: at=info method=POST path="/password/reset" request_id=«uuid» dyno=web.1 status=302
«ts» app[api]: Set STRIPE_SECRET_KEY config vars by user dev@acme.io
«ts» app[api]: Deploy «h8» by user dev@acme.io
@@ vault-status
Seal Type       shamir
Sealed          false
Total Shares    5
Cluster ID      «uuid»
token_duration       1h
token_renewable      true
token_policies       ["default" "web"]
secret_id_ttl        24h
Success! Data written to: secret/data/billing
@@ tf-plan-masked
  # aws_db_instance.main will be updated in-place
  ~ resource "aws_db_instance" "main" {
        id                  = "db-«B26»"
      ~ password            = (sensitive value)
      + master_user_secret  = (known after apply)
      + kms_key_id          = "arn:aws:kms:eu-west-1:«d12»:key/«uuid»"
      ~ source_code_hash    = "«b32»" -> "«b32»"
Plan: 0 to add, 1 to change, 0 to destroy.
random_password.db: Refreshing state... [id=none]
db_password = <sensitive>
@@ tf-source
resource "random_password" "db" {
  length           = 32
  override_special = "!#$%&*()-_=+"
}
resource "aws_secretsmanager_secret_version" "db" {
  secret_id     = aws_secretsmanager_secret.db.id
  secret_string = random_password.db.result
}
provider "github" {
  token = var.github_token
@@ tf-lock
provider "registry.terraform.io/hashicorp/aws" {
  version = "5.72.1"
  hashes = [
    "h1:«b32»",
    "zh:«h64»",
@@ tf-backend
  backend "s3" {
    bucket = "acme-tfstate"
    key    = "prod/network/terraform.tfstate"
    encrypt = true
@@ pulumi-up
Updating (acme/prod)
 +  random:index:RandomPassword  db-password  created (0.31s)
 ~  aws:rds:Instance  orders  updated [diff: ~password]
Outputs:
    bucketName: "assets-«h7»"
    dbPassword: [secret]
Duration: 48s
`
