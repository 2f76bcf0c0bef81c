aside: Monitoring
