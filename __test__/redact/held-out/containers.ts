export default String.raw`
@@ docker-login
docker login -u acmebot -p «!docker»
@@ docker-stdin
+ echo «!ghp» | docker login ghcr.io -u acmebot --password-stdin
@@ docker-config
  "auths": {
    "registry.acme.io": {
      "auth": "«!basic»"
@@ docker-run
docker run -d --name db -e MYSQL_ROOT_PASSWORD=«!simple» -p 3306:3306 mysql:8
@@ docker-inspect
            "Env": [
                "POSTGRES_PASSWORD=«!pw»",
                "PGDATA=/var/lib/postgresql/data"
@@ docker-history
«h12»   2 days ago   RUN |1 NPM_TOKEN=«!npm» /bin/sh -c npm ci   212MB
@@ dockerfile
FROM python:3.12-slim
ENV HF_TOKEN «!hf»
@@ swarm
    docker swarm join --token SWMTKN-1-«l50»-«!l25» 10.0.1.4:2377
@@ compose-map
    environment:
      RABBITMQ_DEFAULT_USER: broker
      RABBITMQ_DEFAULT_PASS: «!simple»
@@ compose-list
    environment:
      - MINIO_ROOT_PASSWORD=«!dashed»
@@ compose-redis
    command: redis-server --appendonly yes --requirepass «!a32»
@@ compose-neo4j
      NEO4J_AUTH: neo4j/«!simple»
@@ compose-meili
      MEILI_MASTER_KEY: "«!u43»"
@@ mysql-generated
db-1  | «ts» [Note] [Entrypoint]: GENERATED ROOT PASSWORD: «!b24»
@@ k8s-secret
kind: Secret
data:
  password: «!pw64»
@@ k8s-stringdata
kind: Secret
stringData:
  api-key: «!uuid»
@@ k8s-tls
type: kubernetes.io/tls
data:
  tls.key: «!pem64»
@@ k8s-env
        env:
        - name: DB_PASSWORD
          value: "«!human»"
@@ k8s-describe
    Environment:
      LOG_LEVEL:           info
      OIDC_CLIENT_SECRET:  «!a32»
@@ k8s-literal
kubectl create secret generic db --from-literal=username=app --from-literal=password='«!pw»'
@@ k8s-registry
kubectl create secret docker-registry pull --docker-username=ci --docker-password=«!glpat»
@@ kubeconfig-token
- name: deployer
  user:
    token: «!rsjwt»
@@ kubeconfig-key
  user:
    client-key-data: «!pem64»
@@ kubeadm
kubeadm join 10.0.0.10:6443 --token «!kubeadm» \
    --discovery-token-ca-cert-hash sha256:«h64»
@@ k8s-decode
$ kubectl -n argocd get secret argocd-initial-admin-secret -o jsonpath='{.data.password}' | base64 -d
«!a16»
@@ k3s
curl -sfL https://get.k3s.io | K3S_TOKEN=«!h32» sh -s - agent
@@ helm-set
helm upgrade --install pg bitnami/postgresql --set auth.postgresPassword=«!a16»,auth.database=app
@@ helm-values
USER-SUPPLIED VALUES:
grafana:
  adminPassword: «!human»
@@ helm-newrelic
global:
  cluster: prod
  licenseKey: «!h36»NRAL
@@ helm-airflow
executor: CeleryExecutor
fernetKey: «!u43»=
@@ tailscale
tailscale up --authkey=«!tailscale» --hostname=runner
@@ docker-build
#1 [internal] load build definition from Dockerfile
#2 [auth] library/node:pull token for registry-1.docker.io
#4 [1/6] FROM docker.io/library/node:22@sha256:«h64»
#4 extracting sha256:«h64» 1.2s done
#7 [4/6] RUN --mount=type=secret,id=npmrc,target=/root/.npmrc npm ci
#7 DONE 14.1s
#9 writing image sha256:«h64» done
#9 naming to docker.io/acme/auth:«h7» done
 - SecretsUsedInArgOrEnv: Do not use ARG or ENV instructions for sensitive data (ARG "NPM_TOKEN") (line 4)
@@ docker-push
The push refers to repository [ghcr.io/acme/api]
«h12»: Pushed
«h12»: Layer already exists
«h12»: Mounted from library/alpine
latest: digest: sha256:«h64» size: 1786
@@ docker-ps
CONTAINER ID   IMAGE          COMMAND                  STATUS
«h12»   postgres:16    "docker-entrypoint.s…"   Up 2 hours
«h12»   keycloak:26    "/opt/keycloak/bin/k…"   Exited (1) 3 minutes ago
@@ docker-inspect-ids
        "Id": "«h64»",
        "SandboxKey": "/var/run/docker/netns/«h12»",
        "EndpointID": "«h64»",
        "MergedDir": "/var/lib/docker/overlay2/«h64»/merged",
        "Env": [
            "GPG_KEY=«H40»",
            "PYTHON_SHA256=«h64»",
            "LANG=C.UTF-8"
@@ docker-help
Usage:  docker login [OPTIONS] [SERVER]
Options:
  -p, --password string   Password
      --password-stdin    Take the password from stdin
  -u, --username string   Username
@@ compose-refs
services:
  db:
    image: postgres:16-alpine
    environment:
      POSTGRES_PASSWORD_FILE: /run/secrets/db_password
      REDIS_PASSWORD: $\{REDIS_PASSWORD:?required}
      DATABASE_URL: postgres://app:$\{DB_PASSWORD}@db:5432/app
      POSTGRES_HOST_AUTH_METHOD: scram-sha-256
    secrets:
      - db_password
secrets:
  db_password:
    file: ./secrets/db_password.txt
@@ k8s-get-secrets
NAME                        TYPE                             DATA   AGE
default-token-«l5»         kubernetes.io/service-account-token   3   90d
regcred                     kubernetes.io/dockerconfigjson   1      12d
sh.helm.release.v1.api.v7   helm.sh/release.v1               1      2d
@@ k8s-describe-secret
Name:         db-credentials
Namespace:    payments
Type:  Opaque
Data
password:  24 bytes
username:  3 bytes
@@ k8s-describe-pod
    Container ID:   containerd://«h64»
    Image ID:       ghcr.io/acme/api@sha256:«h64»
    Restart Count:  4
    Environment:
      DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false
    Mounts:
      /var/run/secrets/kubernetes.io/serviceaccount from kube-api-access-«l5» (ro)
    TokenExpirationSeconds:  3607
    SecretName:  api-tls
  Warning  Failed  12s  kubelet  Error: secret "stripe" not found
@@ k8s-manifest
  automountServiceAccountToken: false
  imagePullSecrets:
    - name: regcred
  containers:
    - env:
        - name: API_TOKEN
          valueFrom:
            secretKeyRef:
              name: api-credentials
              key: token
  tolerations:
    - key: node.kubernetes.io/not-ready
@@ k8s-meta
metadata:
  annotations:
    checksum/secret: «h64»
    cert-manager.io/cluster-issuer: letsencrypt-prod
    nginx.ingress.kubernetes.io/auth-secret: basic-auth
  labels:
    pod-template-hash: «h10»
  resourceVersion: "«d8»"
  uid: «uuid»
@@ kubeconfig-view
    certificate-authority-data: DATA+OMITTED
    server: https://«H32».gr7.us-east-1.eks.amazonaws.com
current-context: prod
    client-key-data: DATA+OMITTED
    token: REDACTED
@@ helm-template
{{- if not .Values.auth.existingSecret }}
apiVersion: v1
kind: Secret
data:
  password: {{ .Values.auth.password | b64enc | quote }}
  cookie-secret: {{ randAlphaNum 32 | b64enc }}
{{- end }}
@@ helm-defaults
auth:
  enabled: true
  password: ""
  existingSecret: redis-auth
  existingSecretPasswordKey: redis-password
  usePasswordFiles: true
@@ helm-notes
Release "pg" has been upgraded. Happy Helming!
STATUS: deployed
REVISION: 7
To get the password for "postgres" run:
    export POSTGRES_PASSWORD=$(kubectl get secret pg -o jsonpath="{.data.postgres-password}" | base64 -d)
@@ k8s-rollout
secret/db-credentials configured
deployment.apps/token-service restarted
pod/token-service-«h9»-«l5» condition met
pvc-«uuid»   20Gi   RWO   Delete   Bound
error: You must be logged in to the server (Unauthorized)
@@ external-secret
kind: ExternalSecret
spec:
  refreshInterval: 1h
  secretStoreRef:
    name: vault-backend
  data:
    - secretKey: smtp-password
      remoteRef:
        key: prod/mail
        property: password
`
