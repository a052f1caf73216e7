apiVersion: v1
kind: Service
metadata:
  name: reprise-gateway
spec:
  selector:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/component: manager
  ports:
    - name: https
      port: 8443
      targetPort: gateway
