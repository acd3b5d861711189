export default String.raw`
§tf-provider provider "azurerm" {
  client_id     = "@{uuid}"
  client_secret = "!{azsp}"
}
§tf-resource resource "google_sql_user" "app" {
  name     = "fleet"
  password = "!{hum}"
}
§tf-outputs Outputs:

admin_password = "!{wild}"
endpoint = "fleet.internal:5432"
§tf-backend terraform init -backend-config="access_key=!{b64}" -backend-config="container_name=state"
§tf-helm   set_sensitive {
    name  = "auth.rootPassword"
    value = "!{pw}"
  }
§tf-state-json {"attributes":{"master_username":"fleet","master_password":"!{pw}","port":5439}}
§tf-module   source = "git::https://ci:!{ghp}@github.com/fleet/modules.git//vpc?ref=v3.1.0"
§tf-show       + connection_string = "Host=pg.fleet.dev;Username=fleet;Password=!{a24}"
§packer   winrm_username = "Administrator"
  winrm_password = "!{hum}"
§pulumi-credentials     "accessTokens": {
        "https://api.pulumi.com": "!{pulumi}"
    }
§pulumi-output $ pulumi stack output --show-secrets
    OUTPUT          VALUE
    redisPassword   !{a32}
§pulumi-code const db = new aws.rds.Instance("fleet", { username: "fleet", password: "!{pw}" });
§docker-stdin echo "!{ghp}" | docker login ghcr.io -u omar --password-stdin
§docker-build docker build --build-arg GITHUB_TOKEN=!{ghpat} -t fleet/api .
§docker-mssql docker run -e "ACCEPT_EULA=Y" -e "MSSQL_SA_PASSWORD=!{hum}" mcr.microsoft.com/mssql/server:2022-latest
§docker-secret printf '!{a24}' | docker secret create db_root_password -
§dockerfile-chpasswd RUN useradd -m dev && echo 'dev:!{soft}' | chpasswd
§docker-exec $ docker exec n8n env
HOSTNAME=@{h12}
N8N_ENCRYPTION_KEY=!{b24}
§compose-list   grafana:
    environment:
      - GF_SECURITY_ADMIN_USER=admin
      - GF_SECURITY_ADMIN_PASSWORD=!{hum}
§compose-health     healthcheck:
      test: ["CMD", "mysqladmin", "ping", "-uroot", "-p!{soft}"]
§compose-log db-1  | @{t} [Note] [Entrypoint]: GENERATED ROOT PASSWORD: !{b24}
§compose-tunnel     image: cloudflare/cloudflared
    command: tunnel --no-autoupdate run --token !{b135}
§compose-airflow     AIRFLOW__CORE__FERNET_KEY: '!{fernet}'
§k8s-stringdata kind: Secret
type: Opaque
stringData:
  MQTT_USER: gateway
  MQTT_PASS: !{soft}
§k8s-jsonpath $ kubectl get secret fleet-db -o jsonpath='{.data}'
{"db-password":"!{pw64}","db-user":"ZmxlZXQ="}
§k8s-registry kubectl create secret docker-registry pull --docker-username=ci --docker-password=!{glpat}
§k8s-applied     kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1","kind":"Secret","stringData":{"token":"!{a40}"}}
§k8s-args         args:
        - --provider=oidc
        - --cookie-secret=!{fernet}
§k8s-client-key     client-key-data: !{eckey}
§k8s-token $ kubectl -n ops create token dashboard
!{jwt}
§k8s-encryption       - aescbc:
          keys:
            - name: key1
              secret: !{b32}
§k3s curl -sfL https://get.k3s.io | K3S_URL=https://cp1:6443 K3S_TOKEN=!{h32} sh -
§helm-repo helm repo add fleet https://charts.fleet.dev --username robot --password '!{a32}'
§helm-license global:
  cluster: prod-west
  licenseKey: !{nrlicense}
§helm-diff -   erlangCookie: "!{U20}"
+   existingErlangSecret: rabbit-cookie
§argocd argocd login argo.fleet.dev --username admin --password !{a16} --grpc-web
§prometheus remote_write:
  - url: https://metrics.fleet.dev/api/v1/push
    basic_auth:
      username: "@{d6}"
      password: !{a36}
§alertmanager   pagerduty_configs:
    - routing_key: !{h32}
§age # created: @{t}
# public key: age1@{l58}
!{age}
§rsa-key   tls.key: |
    -----BEGIN RSA @{priv}-----
    !{b48}
    @{b48}
    -----END RSA @{priv}-----
§htpasswd htpasswd -bc /etc/nginx/users ops '!{pw}'
§cifs //nas/backup /mnt/backup cifs username=backup,password=!{soft},vers=3.0 0 0
§systemd-env [Service]
Environment="INGEST_TOKEN=!{h48}"
ExecStart=/opt/fleet/ingest
§ipsec vpn.fleet.dev 198.51.100.7 : PSK "!{a32}"
§tf-apply aws_iam_access_key.backup: Creating...
aws_secretsmanager_secret.mqtt: Still creating... [10s elapsed]
aws_route53_zone.main: Creation complete after 41s [id=Z0@{U19}]
aws_cloudfront_distribution.cdn: Modifying... [id=E@{U13}]
data.aws_iam_policy_document.read: Read complete after 0s [id=@{d10}]
tls_private_key.deploy: Creation complete after 1s [id=@{h40}]
Apply complete! Resources: 4 added, 1 changed, 0 destroyed.
§tf-variables variable "client_secret" {
  description = "Secret of the service principal"
  sensitive   = true
  nullable    = false
}
output "admin_password" {
  value     = random_password.admin.result
resource "random_password" "admin" {
  length           = 32
  override_special = "!#%*-_"
§tf-change   ~ resource "aws_lambda_function" "notify" {
        id               = "notify"
      ~ last_modified    = "@{t}" -> (known after apply)
      ~ source_code_hash = "@{b32}" -> "@{b32}"
      ~ s3_key           = "builds/@{h7}.zip" -> "builds/@{h7}.zip"
        # (21 unchanged attributes hidden)
      - auth_token       = (sensitive value) -> null
§tf-list data.vault_generic_secret.mqtt
module.db.random_password.master[0]
module.eks.aws_kms_key.this[0]
module.app.kubernetes_secret_v1.env
azurerm_key_vault_secret.mail["prod"]
§tf-error │ Error: No value for required variable
│   on variables.tf line 14:
│   14: variable "db_password" {
│ The root module input variable "db_password" is not set, and has no default value.
│ Error: Output refers to sensitive values
§tf-state-head   "version": 4,
  "terraform_version": "1.9.5",
  "serial": 218,
  "lineage": "@{uuid}",
  "sensitive_attributes": [],
  "schema_version": 1,
§pulumi-preview Previewing update (staging):
    pulumi:pulumi:Stack: (same)
    [urn=urn:pulumi:staging::fleet::kubernetes:core/v1:Secret::mqtt]
  ~ stringData: [secret] => [secret]
View Live: https://app.pulumi.com/fleet/fleet/staging/previews/@{uuid}
Resources:
    ~ 1 to update
    37 unchanged
§pulumi-source const cfg = new pulumi.Config();
const dbPassword = cfg.requireSecret("dbPassword");
export const token = pulumi.secret(account.token);
secretsprovider: awskms://alias/pulumi?region=us-west-2
§images REPOSITORY        TAG       IMAGE ID       SIZE
×7 fleet/@{word}     1.@{n}    @{h12}   @{n}MB
hashicorp/vault   1.17      @{h12}   467MB
§prune Deleted Images:
untagged: fleet/api@sha256:@{h64}
×8 deleted: sha256:@{h64}
Total reclaimed space: 3.41GB
§push The push refers to repository [ghcr.io/fleet/api]
×6 @{h12}: Layer already exists
latest: digest: sha256:@{h64} size: 2417
unauthorized: authentication required
§dockerfile FROM golang:1.23 AS build
ARG GITHUB_TOKEN
ENV GOPRIVATE=github.com/fleet/*
RUN --mount=type=ssh go mod download
COPY --from=build /etc/passwd /etc/passwd
ENV TOKEN_PATH=/var/run/fleet/token
USER 65532:65532
ENTRYPOINT ["/tracker"]
§compose-up [+] Running 5/5
 ✔ Network fleet_default       Created
 ✔ Container fleet-keycloak-1  Healthy
 ✔ Container fleet-auth-1      Started
WARN[0000] The "MQTT_PASSWORD" variable is not set. Defaulting to a blank string.
db-1  | Error: Database is uninitialized and superuser password is not specified.
db-1 exited with code 1
§compose-files secrets:
  mqtt_password:
    file: ./secrets/mqtt_password.txt
  signing_key:
    external: true
    env_file: [.env.production]
      - KC_DB_PASSWORD=$\{KC_DB_PASSWORD:?required}
      - ALLOW_EMPTY_PASSWORD=no
§volumes-claims NAME      STATUS   VOLUME                                     CAPACITY
×7 data-@{word}   Bound    pvc-@{uuid}   20Gi
§external-secret apiVersion: external-secrets.io/v1beta1
kind: ExternalSecret
spec:
  refreshInterval: 1h
  secretStoreRef:
    kind: ClusterSecretStore
  data:
    - secretKey: password
      remoteRef:
        key: fleet/prod/db
        property: password
§rbac kind: Role
rules:
  - apiGroups: [""]
    resources: ["secrets", "serviceaccounts/token"]
    resourceNames: ["fleet-mqtt"]
    verbs: ["get", "watch"]
§apply namespace/fleet unchanged
serviceaccount/tracker configured
secret/tracker-env-@{l10} created
configmap/tracker-config-@{l10} created
deployment.apps/tracker configured
Waiting for deployment "tracker" rollout to finish: 1 of 3 updated replicas are available...
error: You must be logged in to the server (Unauthorized)
§mounts Volumes:
  tls:
    Type:        Secret (a volume populated by a Secret)
    SecretName:  tracker-tls
    Optional:    false
  aws-iam-token:
    TokenExpirationSeconds:  86400
      AWS_WEB_IDENTITY_TOKEN_FILE:  /var/run/secrets/eks.amazonaws.com/serviceaccount/token
§controller I1012 08:14:02.118 1 leaderelection.go:260] successfully acquired lease kube-system/cert-manager-controller
I1012 08:14:03.402 1 trigger.go:215] "Certificate must be re-issued" key="fleet/tracker-tls" reason="DoesNotExist"
E1012 08:14:09.771 1 sync.go:88] "failed to sync" secret="fleet/tracker-tls" reconcileID="@{uuid}"
I1012 08:14:11.090 1 event.go:307] tracker-@{h9}-@{l5}_@{uuid} became leader
§chart-values auth:
  ## @param auth.password Password for the custom user
  password: ""
  usePasswordFiles: false
  secretKeys:
    adminPasswordKey: postgres-password
    userPasswordKey: password
  existingSecret: fleet-postgres
image:
  pullPolicy: IfNotPresent
  pullSecrets: []
§helm-history REVISION  STATUS      CHART          DESCRIPTION
11        superseded  tracker-0.8.1  Upgrade complete
12        failed      tracker-0.9.0  PASSWORDS ERROR: You must provide your current passwords
13        deployed    tracker-0.8.1  Rollback to 11
§argocd-app Name:               argocd/tracker
Repo:               git@github.com:fleet/deploy.git
Sync Policy:        Automated (Prune)
Sync Status:        Synced to main (@{h7})
Health Status:      Healthy
§keygen Generating public/private ed25519 key pair.
Enter passphrase (empty for no passphrase):
Your identification has been saved in /home/omar/.ssh/deploy
Your public key has been saved in /home/omar/.ssh/deploy.pub
The key fingerprint is:
SHA256:@{a43} omar@workstation
§known-hosts
×4 @{ip} ecdsa-sha2-nistp256 AAAAE2VjZHNhLXNoYTItbmlzdHAyNTYAAAAIbmlzdHAyNTYAAABBB@{a86}=
Host key verification failed.
§sops creation_rules:
  - path_regex: secrets/.*\.yaml$
    encrypted_regex: ^(data|stringData)$
    age: age1@{l58}
    pgp: @{H40}
§scrape scrape_configs:
  - job_name: kubelet
    scheme: https
    bearer_token_file: /var/run/secrets/kubernetes.io/serviceaccount/token
    tls_config:
      key_file: /etc/prometheus/client.key
      insecure_skip_verify: false
§snapshots ID        Time                 Host     Paths
×6 @{h8}  2026-10-12 02:00:04  db-@{word}   /var/backups
repository @{h8} opened (version 2, compression level auto)
§container-inspect         "Id": "@{h64}",
        "Path": "docker-entrypoint.sh",
        "State": {
            "OOMKilled": false,
            "ExitCode": 0,
        "ResolvConfPath": "/var/lib/docker/containers/@{h64}/resolv.conf",
        "MergedDir": "/var/lib/docker/overlay2/@{h64}/merged",
        "org.opencontainers.image.revision": "@{h40}",
        "com.docker.compose.config-hash": "@{h64}",
        "com.docker.compose.service": "auth"
§docker-info Server Version: 27.2.0
 Storage Driver: overlay2
 Cgroup Driver: systemd
 containerd version: @{h40}
 runc version: v1.1.13-0-g@{h7}
 Docker Root Dir: /var/lib/docker
 Username: fleetci
 Live Restore Enabled: false
§kustomize apiVersion: kustomize.config.k8s.io/v1beta1
secretGenerator:
  - name: tracker-env
    envs: [secrets.env]
images:
  - name: ghcr.io/fleet/tracker
    newTag: sha-@{h7}
generatorOptions:
  disableNameSuffixHash: false
§apiserver     - kube-apiserver
    - --authorization-mode=Node,RBAC
    - --enable-bootstrap-token-auth=true
    - --etcd-keyfile=/etc/kubernetes/pki/apiserver-etcd-client.key
    - --service-account-signing-key-file=/etc/kubernetes/pki/sa.key
    - --tls-private-key-file=/etc/kubernetes/pki/apiserver.key
    - --secure-port=6443
§issuer kind: ClusterIssuer
  acme:
    server: https://acme-v02.api.letsencrypt.org/directory
    privateKeySecretRef:
      name: letsencrypt-account-key
    solvers:
      - dns01:
          cloudflare:
            apiTokenSecretRef: {name: cloudflare, key: api-token}
§certbot Found the following certs:
  Certificate Name: portal.fleet.dev
    Serial Number: @{h35}
    Key Type: ECDSA
    Expiry Date: 2027-01-10 07:15:31+00:00 (VALID: 61 days)
    Private Key Path: /etc/letsencrypt/live/portal.fleet.dev/privkey.pem
§openvpn client
remote vpn.fleet.dev 1194 udp
persist-key
auth-user-pass /etc/openvpn/login.txt
auth SHA256
key-direction 1
tls-auth ta.key 1
§ssh-config Host depot
  HostName depot.fleet.dev
  IdentityFile ~/.ssh/depot_ed25519
  PreferredAuthentications publickey
  StrictHostKeyChecking accept-new
  AddKeysToAgent yes
§ip-addr 2: ens5: <BROADCAST,MULTICAST,UP,LOWER_UP> mtu 9001 qdisc mq state UP
    link/ether 06:@{h2}:@{h2}:@{h2}:@{h2}:@{h2} brd ff:ff:ff:ff:ff:ff
    inet @{ip}/20 scope global dynamic ens5
    inet6 fe80::@{h3}:@{h2}ff:fe@{h2}:@{h4}/64 scope link
7: veth@{h7}@if6: <BROADCAST,MULTICAST,UP> mtu 1500 master br-@{h12}
`
